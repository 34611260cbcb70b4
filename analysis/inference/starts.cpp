#include "analysis/inference/starts.h"

#include <algorithm>
#include <cmath>

#include "analysis/inference/mode.h"
#include "analysis/parallel.h"

namespace limen {
namespace {

/// In the log of a peak's mass, against the greatest.
constexpr double negligible = 12;

/// Highest first. Climbs that disagree are a sign of more peaks, and more climbs follow.
std::vector<Chain::State> climb(std::span<Chain> chains) {
  std::vector<Chain::State> tops;
  for (const std::size_t each : {5, 8}) {
    const std::size_t first = tops.size();
    tops.resize(first + each * chains.size());
    for_each_in_parallel(chains.size(), [&](std::size_t index) {
      for (std::size_t own = 0; own < each; ++own)
        tops[first + index * each + own] = climb_from_anywhere(chains[index]);
    });
    std::ranges::stable_sort(tops, std::greater{}, &Chain::State::log_density);
    if (tops[tops.size() * 2 / 3].log_density > tops.front().log_density - 2) break;
  }
  return tops;
}

/// In SDs, to the nearest of the peaks.
double distance(const std::vector<Peak>& peaks, const Chain::State& top) {
  double least = INFINITY;
  for (const Peak& peak : peaks)
    least = std::min(least, (peak.region.whitener * (top.point - peak.top.point)).norm());
  return least;
}

/// The weightiest first, then each as far as can be from those before it.
std::vector<Peak> choose_peaks(std::span<Chain> chains) {
  std::vector<Peak> found;
  for (const Chain::State& top : climb(chains)) {
    if (!found.empty() && top.log_density < found.front().top.log_density - 2 * negligible) break;
    if (distance(found, top) > 1) found.push_back(peak_at(chains.front(), top));
  }
  std::vector<Peak> chosen{std::ranges::max(found, {}, &Peak::log_mass)};
  std::erase_if(found, [&](const Peak& peak) {
    return peak.log_mass() < chosen.front().log_mass() - negligible;
  });
  while (chosen.size() < std::min(chains.size(), found.size())) {
    chosen.push_back(
        std::ranges::max(found, {}, [&](const Peak& peak) { return distance(chosen, peak.top); }));
  }
  return chosen;
}

void start_near(const Peak& peak, Chain& chain) {
  const std::vector<Interval> walls = chain.density().walls();
  for (Eigen::VectorXd offset = 2 * peak.region.root * chain.normals();; offset /= 2) {
    Eigen::VectorXd point = peak.top.point + offset;
    for (Eigen::Index axis = 0; axis < point.size(); ++axis)
      point[axis] = std::clamp(point[axis], walls[axis].low, walls[axis].high);
    chain.move_to(chain.state_at(point));
    if (chain.state().log_density > peak.top.log_density - 5.0 * static_cast<double>(point.size()))
      return;
  }
}

}  // namespace

Region start_chains(std::span<Chain> chains) {
  const std::vector<Peak> peaks = choose_peaks(chains);
  for (std::size_t index = 0; index < chains.size(); ++index)
    start_near(peaks[index % peaks.size()], chains[index]);
  return peaks.front().region;
}

}  // namespace limen
