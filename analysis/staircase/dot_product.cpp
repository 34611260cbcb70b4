#include "analysis/staircase/dot_product.h"

#include <algorithm>

// Highway compiles this file once for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "analysis/staircase/dot_product.cpp"
#include <hwy/foreach_target.h>

#include <hwy/contrib/dot/dot-inl.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace limen::HWY_NAMESPACE {

double dot_product(const float* a, const float* b, std::size_t length) {
  namespace hn = hwy::HWY_NAMESPACE;
  constexpr std::size_t chunk = 2048;
  double sum = 0;
  for (std::size_t at = 0; at < length; at += chunk) {
    sum +=
        hn::Dot::Compute<0>(hn::ScalableTag<float>(), a + at, b + at, std::min(chunk, length - at));
  }
  return sum;
}

}  // namespace limen::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace limen {

HWY_EXPORT(dot_product);

double dot_product(const float* a, const float* b, std::size_t length) {
  return HWY_DYNAMIC_DISPATCH(dot_product)(a, b, length);
}

}  // namespace limen
#endif
