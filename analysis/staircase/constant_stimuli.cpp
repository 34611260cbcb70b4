#include "analysis/staircase/constant_stimuli.h"

#include <Random123/threefry.h>

#include <algorithm>

namespace limen {

std::size_t keyed_index(std::uint64_t seed, std::uint64_t round, std::size_t count) {
  return r123::Threefry2x64()({{round, count}}, {{seed, 0}})[0] % count;
}

ConstantStimuli::ConstantStimuli(std::vector<double> levels, std::uint64_t seed)
    : levels_(std::move(levels)), seed_(seed) {
  deal();
}

void ConstantStimuli::deal() {
  left_ = levels_;
  for (std::size_t count = left_.size(); count > 1; --count)
    std::swap(left_[count - 1], left_[keyed_index(seed_, round_, count)]);
  ++round_;
}

void ConstantStimuli::update(double level, bool /*response*/) {
  // A level that was shown in place of the one asked for uses up its own turn, or else that one's.
  const auto shown = std::find(left_.rbegin(), left_.rend(), level);
  left_.erase(shown == left_.rend() ? left_.end() - 1 : shown.base() - 1);
  if (left_.empty()) deal();
}

}  // namespace limen
