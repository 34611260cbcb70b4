// The standard normal distribution on float lanes. Highway includes this once for each instruction
// set, hence the unusual guard.
#if defined(LIMEN_NORMAL_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef LIMEN_NORMAL_INL_H
#undef LIMEN_NORMAL_INL_H
#else
#define LIMEN_NORMAL_INL_H
#endif

#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

#include <array>

HWY_BEFORE_NAMESPACE();
namespace limen::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
/// Arrays are padded to a multiple of 16, which these lanes divide.
using Tag = hn::CappedTag<float, 16>;
using Floats = hn::Vec<Tag>;
using Integers = hn::RebindToSigned<Tag>;
inline constexpr std::size_t lanes = hn::MaxLanes(Tag());

HWY_INLINE Floats all(double value) { return hn::Set(Tag(), static_cast<float>(value)); }
HWY_INLINE Floats load(const float* from) { return hn::LoadU(Tag(), from); }
HWY_INLINE void store(Floats values, float* to) { hn::StoreU(values, Tag(), to); }
HWY_INLINE double total(Floats values) { return hn::GetLane(hn::SumOfLanes(Tag(), values)); }

/// Coefficients run from the highest power down.
template <std::size_t Terms>
HWY_INLINE Floats polynomial(Floats x, const std::array<double, Terms>& coefficients) {
  Floats sum = all(coefficients[0]);
  for (std::size_t term = 1; term < Terms; ++term) sum = MulAdd(sum, x, all(coefficients[term]));
  return sum;
}

/// φ(z), and 0 beyond 10 SD, where products would soon be slow denormals.
HWY_INLINE Floats normal_density(Floats z) {
  const Floats exponent = z * z * all(-0.7213475204444817);
  const auto whole = NearestInt(exponent);
  // 2^x / √(2π) on [−½, ½], to 2e-7.
  const Floats fraction = polynomial(exponent - ConvertTo(Tag(), whole),
                                     std::array{0.000529655217, 0.00385998467, 0.0221441421,
                                                0.0958343918, 0.276525632, 0.398942309});
  return IfThenElseZero(exponent > all(-72),
                        BitCast(Tag(), BitCast(Integers(), fraction) + hn::ShiftLeft<23>(whole)));
}

/// Φ(−|z|), given φ(z). Its relative error stays under 1e-6 far into the tail.
HWY_INLINE Floats normal_tail(Floats z, Floats density) {
  const Floats t = all(1) / MulAdd(Abs(z), all(0.26), all(1));
  return density * t *
         polynomial(t, std::array{-0.189401812, 0.598920288, -0.305416552, 0.447843439, 0.170593439,
                                  0.271549773, 0.259225313});
}

}  // namespace limen::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
