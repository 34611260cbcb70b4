#include <algorithm>
#include <cmath>
#include <numeric>

#include "analysis/statistics/across.h"
#include "app/report/gabor_plates.h"

namespace limen {
namespace {

using Kind = Chart::Series::Kind;
/// By observer.
using Trials = std::map<std::string_view, std::vector<const TrialRow*>>;

struct Measure {
  const char *title, *label;
  /// Null for accuracy.
  std::optional<double> TrialRow::*member;

  [[nodiscard]] std::optional<Estimate> of(const Trials& trials) const {
    std::vector<Mean> means;
    Counts counts;
    Interval range{HUGE_VAL, -HUGE_VAL};
    for (const auto& [observer, rows] : trials) {
      Mean mean;
      Count count;
      for (const TrialRow* row : rows) {
        if (const std::optional<double> value = member != nullptr ? row->*member : std::nullopt) {
          mean.add(value);
          range = {std::min(range.low, *value), std::max(range.high, *value)};
        }
        count.trials += row->correct ? 1 : 0;
        count.yes += row->correct == true ? 1 : 0;
      }
      if (mean.count() > 0) means.push_back(mean);
      if (count.trials > 0) counts.push_back(count);
    }
    if (member == nullptr)
      return counts.empty() ? std::nullopt : std::optional(share_across(counts));
    if (means.empty()) return std::nullopt;
    // With few observers, a t interval runs to values that no trial could have.
    const auto [mean, low, high] = mean_across(means);
    return Estimate{mean, std::max(low, range.low), std::min(high, range.high)};
  }
};

constexpr std::array measures{
    Measure{"Accuracy", "proportion correct", nullptr},
    Measure{"Confidence", "confidence (1 is a guess)", &TrialRow::confidence},
    Measure{"Response time", "mean response time (s)", &TrialRow::rt}};

using ByCue = std::map<Value, Trials, decltype(&cue_before)>;

void keep_if_drawn(Plate& plate, Chart chart, const Measure& measure) {
  if (std::ranges::all_of(chart.series, [](const auto& series) { return series.points.empty(); }))
    return;
  if (measure.member == nullptr) chart.add_reference(0.5);
  plate.charts.push_back(chart);
}

Chart::Series by_orientation(const Trials& trials, const Measure& measure) {
  std::vector<double> orientations;
  for (const auto& [observer, rows] : trials) {
    for (const TrialRow* row : rows) {
      if (row->orientation) orientations.push_back(*row->orientation);
    }
  }
  const OrientationBins bins(orientations);
  std::vector<Trials> binned(bins.size());
  for (const auto& [observer, rows] : trials) {
    for (const TrialRow* row : rows) {
      if (row->orientation) binned[bins.index_of(*row->orientation)][observer].push_back(row);
    }
  }
  Chart::Series series{.kind = Kind::joined};
  for (std::size_t bin = 0; bin < bins.size(); ++bin) {
    if (const auto estimate = measure.of(binned[bin]))
      series.points.push_back({bins.centre(bin), *estimate});
  }
  return series;
}

}  // namespace

OrientationBins::OrientationBins(std::vector<double> orientations) {
  constexpr std::size_t fewest_in_bin = 25;
  std::ranges::sort(orientations);
  const std::size_t total = orientations.size();
  const std::size_t bins =
      std::min(total, std::clamp<std::size_t>(total / fewest_in_bin, 3, 11) | 1U);
  const auto start_of = [&](std::size_t bin) {
    return orientations.begin() + static_cast<std::ptrdiff_t>(bin * total / bins);
  };
  for (std::size_t bin = 0; bin < bins; ++bin) {
    if (bin > 0) edges_.push_back(*start_of(bin));
    centres_.push_back(std::reduce(start_of(bin), start_of(bin + 1)) /
                       static_cast<double>(start_of(bin + 1) - start_of(bin)));
  }
}

std::size_t OrientationBins::index_of(double orientation) const {
  return std::ranges::upper_bound(edges_, orientation) - edges_.begin();
}

std::string cue_label(const Value& cue) {
  if (cue == Value{}) return "all trials";
  return (number_of(cue) ? "condition " : "") + text_of(cue);
}

std::string bars_caption(std::size_t observers) {
  return observers == 1 ? "Bars are 95% intervals across trials."
                        : "Points are means over observers, with 95% intervals across them.";
}

std::vector<Plate> behaviour_plates(const Selected& selected) {
  ByCue cues(cue_before);
  std::size_t observers = 0;
  for (const TrialGroup& group : selected.groups) {
    if (!group.usual) continue;
    ++observers;
    for (const TrialRow* row : group.trials) cues[row->cue][group.observer].push_back(row);
  }
  Plate overall{"by-cue", "Performance by cue", bars_caption(observers)};
  Plate binned{
      "by-orientation", "Performance by cue and orientation",
      "Each cue's trials are in equally full bins of orientation. " + bars_caption(observers)};
  for (const Measure& measure : measures) {
    Chart means{measure.title, "", Chart::Axis{selected.block.empty() ? "condition" : "cue"},
                Chart::Axis{measure.label}};
    Chart curves{measure.title, "", Chart::Axis{"orientation (deg)"}, Chart::Axis{measure.label}};
    for (const auto& [cue, trials] : cues) {
      const auto index = static_cast<int>(means.x.names.size());
      means.x.names.push_back(cue == Value{} ? "none" : text_of(cue));
      if (const auto estimate = measure.of(trials))
        means.series.push_back({"", Kind::points, index, {{1.0 * index, *estimate, 1.3}}});
      Chart::Series& series = curves.series.emplace_back(by_orientation(trials, measure));
      series.name = cue_label(cue);
      series.colour = index;
    }
    keep_if_drawn(overall, means, measure);
    keep_if_drawn(binned, curves, measure);
  }
  std::vector plates{overall, binned};
  std::erase_if(plates, [](const Plate& plate) { return plate.charts.empty(); });
  return plates;
}

std::optional<Plate> training_plate(const Responses& responses) {
  Trials trials;
  for (const TrialRow& row : responses.rows) {
    if (row.block_name == "training" && row.correct) trials[row.observer].push_back(&row);
  }
  if (trials.empty()) return std::nullopt;
  Chart chart{"", "", Chart::Axis{"observer"}, Chart::Axis{"proportion correct"}, {{}}};
  for (const auto& own : trials) {
    chart.series[0].points.push_back(
        {static_cast<double>(chart.x.names.size()), measures[0].of({own}).value()});
    chart.x.names.emplace_back(own.first);
  }
  chart.add_reference(0.5);
  return Plate{"training",
               "Accuracy in training",
               "An observer who has learnt the categories is well above chance. With SDs of 3 and "
               "12 deg, none can exceed about 0.8. " +
                   bars_caption(1),
               {chart}};
}

}  // namespace limen
