#include "app/data/custom_curves.h"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/split.hpp>
#include <cmath>
#include <numeric>

#include "app/data/cells.h"
#include "app/data/selection.h"

namespace limen {
namespace {

/// Trials come shuffled, so the order of their first rows means nothing.
void sort_groups(CountData& data) {
  std::vector<std::vector<std::string>> keys = data.labels;
  for (std::vector<std::string>& key : keys) {
    if (data.by.back() != "staircase") break;
    const std::vector<std::string> parts = parts_of_staircase(key.back());
    key.back() = parts.back();
    key.insert(key.end(), parts.begin(), parts.end());
  }
  std::vector<std::size_t> order(keys.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, [&](std::size_t a, std::size_t b) {
    return std::ranges::lexicographical_compare(keys[a], keys[b], level_before);
  });
  const auto rearrange = [&](auto& list) {
    const auto old = list;
    std::ranges::transform(order, list.begin(), [&](std::size_t group) { return old[group]; });
  };
  rearrange(data.names);
  rearrange(data.labels);
  rearrange(data.groups);
  rearrange(data.axes);
}

/// By three standard errors, in the lowest third of each group's trials.
bool falls_below(double guess, std::vector<Counts> groups) {
  Count low;
  for (Counts& counts : groups) {
    std::ranges::sort(counts, {}, &Count::level);
    int left = 0;
    for (const Count& count : counts) left += count.trials;
    left /= 3;
    for (auto count = counts.begin(); left > 0; left -= count++->trials)
      low = {0, low.yes + count->yes, low.trials + count->trials};
  }
  return guess * low.trials - low.yes > 3 * std::sqrt(guess * (1 - guess) * low.trials);
}

/// A rule that settles at chance seeks a point of equality, and QUEST says what it assumes.
std::optional<double> guess_under(const TrackPlan& plan, std::optional<double> chance) {
  if (const auto* rule = std::get_if<UpDownRule>(&plan.method))
    return chance && rule->target() > *chance + 0.01 ? chance : std::nullopt;
  const auto* quest = std::get_if<QuestPlan>(&plan.method);
  if (quest == nullptr) return chance;
  const std::optional<Axis>& guess = quest->grid.guess;
  return guess && guess->values.size() == 1 ? std::optional(guess->values.front()) : std::nullopt;
}

}  // namespace

std::vector<std::string> parts_of_staircase(const std::string& name) {
  std::vector<std::string> parts;
  const std::size_t slash = name.find('/');
  if (slash != std::string::npos)
    boost::algorithm::split(parts, name.substr(slash + 1), [](char mark) { return mark == ','; });
  parts.push_back(name.substr(0, slash));
  return parts;
}

void follow_plan(const AnalysisPlan& plan, const Protocol& protocol, CountReading& reading) {
  std::string level = plan.level;
  for (const std::string& text : reading.columns) {
    const auto [role, name] = split_at_equals("--columns", text, "level=contrast");
    if (lower_case(role) == "level") level = lower_case(name);
  }
  if (level.empty()) return;
  reading.columns.push_back("level=" + level);
  if (reading.by.empty()) {
    reading.by = {"observer"};
    std::ranges::remove_copy(plan.by, std::back_inserter(reading.by), level);
  }
  const auto is_of_blocks = [](const std::string& text) {
    const std::string column = lower_case(trimmed(text.substr(0, text.find('='))));
    return column == "block" || column == "block_name";
  };
  if (protocol.main_block().name == test_block &&
      std::ranges::none_of(reading.where, is_of_blocks) &&
      std::ranges::none_of(reading.by, is_of_blocks))
    reading.block = test_block;
}

void settle_custom_curves(CountData& data, const CurveEvidence& evidence,
                          const std::optional<Protocol>& protocol) {
  sort_groups(data);
  const std::optional<double> chance =
      evidence.chances.size() == 1 ? *evidence.chances.begin() : std::nullopt;
  std::set<std::optional<double>> guesses;
  for (const std::string& name : evidence.staircases) {
    if (protocol && protocol->staircases.contains(name))
      guesses.insert(guess_under(protocol->staircases.at(name).plan, chance));
  }
  data.guess = guesses.empty() ? chance : guesses.size() == 1 ? *guesses.begin() : std::nullopt;
  const AnalysisPlan plan = protocol ? protocol->paradigm->analysis().value() : AnalysisPlan{};
  if (!plan.function.empty())
    data.function = &Setting::of_option("", plan.function).pick(psychometric_functions());
  if (!plan.guess.empty()) data.guess_option = plan.guess;
  if (data.guess_option || !data.guess || !falls_below(*data.guess, data.groups)) return;
  data.notes.push_back(fmt::format(
      "At low levels the answers fall well below {:.3g}, so that is not taken for the guess rate.",
      *data.guess));
  data.guess.reset();
}

}  // namespace limen
