#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "analysis/parallel.h"
#include "app/commands/commands.h"
#include "app/commands/printing/output.h"
#include "app/commands/printing/psychometric_report.h"
#include "app/report/curves.h"
#include "app/report/svg.h"
#include "app/store/write_file.h"
#include "paradigms/input/quantities.h"

namespace limen {
namespace {

std::optional<double> read_rate(const Setting& rate) {
  if (rate.word() == "free") return std::nullopt;
  const double value = read_fraction(rate);
  if (value < 0 || value > 0.9)
    rate.refuse(rate.text() + " is not a usable rate", "Give one from 0 to 0.9, or free");
  return value;
}

void read_lapse(const PsychometricOptions& options, const CountData& data,
                PsychometricModel& model) {
  if (!options.lapse) {
    model.lapse_range = data.lapse_range;
  } else if (const std::size_t dots = options.lapse->find(".."); dots != std::string::npos) {
    const auto end = [](const std::string& text) {
      return read_rate(Setting::of_option("--lapse", text)).value_or(0);
    };
    model.lapse_range = {end(options.lapse->substr(0, dots)), end(options.lapse->substr(dots + 2))};
    if (model.lapse_range->low >= model.lapse_range->high)
      throw InputError({"--lapse"}, "the range is empty", "Write, say, 0..0.06");
  } else {
    model.lapse = read_rate(Setting::of_option("--lapse", *options.lapse));
  }
}

PsychometricModel model_from(const PsychometricOptions& options, const CountData& data) {
  PsychometricModel model{
      data.function != nullptr ? data.function : psychometric_functions().data(), data.guess};
  if (options.function)
    model.function =
        &Setting::of_option("--function", *options.function).pick(psychometric_functions());
  if (model.function->by_ratio && data.negative) {
    throw InputError(
        {data.negative->first, data.negative->second},
        fmt::format("the function {} cannot take a level below 0", model.function->name),
        "For levels on a log scale use gumbel or normal");
  }
  read_lapse(options, data, model);
  const std::optional<std::string> guess = options.guess ? options.guess : data.guess_option;
  model.tied = guess && lower_case(*guess) == "lapse";
  if (guess)
    model.guess = model.tied ? model.lapse : read_rate(Setting::of_option("--guess", *guess));
  const double most_lapse = model.lapse_range ? model.lapse_range->high : model.lapse.value_or(0);
  if (model.guess.value_or(model.tied ? most_lapse : 0) + most_lapse > (model.lapse ? 0.95 : 1))
    throw InputError({"--lapse"}, "with the guess rate it leaves the curve no room to rise",
                     "Lower one of the two");
  const auto names = parameter_names(*model.function);
  for (const std::string& name : options.share) {
    const std::size_t index =
        Setting::of_option("--share", name).one_of({names.begin(), names.end()});
    model.shared[model.tied && names[index] == "guess" ? index + 1 : index] = true;
  }
  if (!options.share.empty() && !data.one_scale)
    throw InputError({"--share"}, "the groups' levels may be on different scales",
                     "Choose staircases on one scale with --where");
  if (!options.share.empty() &&
      (data.groups.size() < 2 || data.groups.size() > most_joint_groups)) {
    throw InputError({"--share"}, "the data has " + counted(data.groups.size(), "group"),
                     fmt::format("Make from 2 to {} with --by and --where", most_joint_groups));
  }
  return model;
}

/// 75, 75% and 0.75 are all the same.
double read_threshold(const std::string& text, const PsychometricModel& model) {
  return read_reachable_chance(
      Setting::of_option("--threshold", number_from(text) >= 1 ? text + '%' : text),
      model.guess.value_or(0), model.lapse.value_or(0));
}

/// It has no place on a logarithmic axis.
void leave_out_level_zero(CountData& data) {
  std::size_t blocks = 0;
  for (Counts& counts : data.groups) {
    const auto at_zero = [](const Count& count) { return count.level == 0; };
    if (!std::ranges::all_of(counts, at_zero)) blocks += std::erase_if(counts, at_zero);
  }
  if (blocks > 0)
    data.notes.push_back(fmt::format("Left out {} at level 0, as this function goes by ratios.",
                                     counted(blocks, "block")));
}

}  // namespace

PsychometricReport fit_psychometric(CountData& data, const PsychometricOptions& options) {
  PsychometricRequest request{model_from(options, data), {}, options.plot.has_value()};
  if (request.model.function->by_ratio) leave_out_level_zero(data);
  for (const std::string& text : options.thresholds)
    request.chances.push_back(read_threshold(text, request.model));
  PsychometricReport report{data, request.model};
  with_threads(options.threads, [&] {
    report.results = fit_curves(request, data.groups);
    std::vector<Counts> fitted;
    for (std::size_t group = 0; group < data.groups.size(); ++group) {
      if (report.results[group].fit) fitted.push_back(data.groups[group]);
    }
    if (data.one_scale && fitted.size() > 1 && fitted.size() <= most_joint_groups)
      report.differences = test_differences(request.model, fitted);
  });
  return report;
}

void psychometric(const PsychometricOptions& options) {
  CountData data = read_counts(read_trial_tables(options.data),
                               {options.columns, options.where, options.by, options.drop_missing});
  if (options.plot) {
    if (!lower_case(*options.plot).ends_with(".svg"))
      throw InputError({"--plot"}, "the plot is an SVG file", "End its name with .svg");
    if (data.groups.size() > most_panels)
      throw InputError({"--plot"}, "there are " + counted(data.groups.size(), "group"),
                       fmt::format("Choose up to {} with --where", most_panels));
    require_free(*options.plot, options.force);
  }

  const PsychometricReport report = fit_psychometric(data, options);
  if (options.plot) write_file(*options.plot, svg_of(curves_plate(data, report.results)));
  options.json ? print_json(report.json()) : fmt::print("{}", report.text());
  print_warnings(report.warnings());
}

}  // namespace limen
