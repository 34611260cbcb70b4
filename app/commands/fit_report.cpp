#include "app/commands/fit_report.h"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "analysis/inference/bootstrap.h"
#include "analysis/statistics/mean.h"
#include "app/commands/output.h"

namespace limen {
namespace {

using Cells = std::vector<std::vector<std::string>>;

std::vector<std::string> names_in(const Job& job) {
  return job.problem.model->parameter_names(job.problem.design);
}

/// A parameter of a condition that the observer never had is only its prior.
bool is_informed(const Job& job, const std::string& name) {
  const bool by_condition =
      name.starts_with("sigma[") ||
      (name.starts_with("k[") && job.problem.model->kind == CategoryModel::Kind::by_condition);
  return !by_condition ||
         std::ranges::count(job.problem.trials, std::stoi(name.substr(name.find('[') + 1)) - 1,
                            &CategoryTrial::condition) > 0;
}

Json as_json(const Job& job, const FitSummary& fit) {
  const Loo loo(fit.scores);
  Json json{{"observer", job.observer},
            {"model", job.problem.model->name},
            {"trials", fit.scores.size()},
            {"elpd_loo", loo.elpd},
            {"elpd_loo_se", loo.standard_error},
            {"p_loo", loo.effective_parameters},
            {"pareto_k_max", loo.greatest_k},
            {"pareto_k_high", loo.unreliable},
            {"converged", fit.diagnostics.pass()},
            {"rhat_max", fit.diagnostics.rhat},
            {"ess_bulk_min", fit.diagnostics.ess_bulk},
            {"ess_tail_min", fit.diagnostics.ess_tail},
            {"draws", fit.draws},
            {"divergences", fit.divergences},
            {"gradients", fit.gradients}};
  const std::vector<std::string> names = names_in(job);
  for (std::size_t index = 0; index < names.size(); ++index) {
    const auto& [mean, sd, quantiles, diagnostics] = fit.parameters[index];
    json["parameters"][names[index]] = {{"mean", mean},
                                        {"sd", sd},
                                        {"median", quantiles.median},
                                        {"low", quantiles.low},
                                        {"high", quantiles.high},
                                        {"rhat", diagnostics.rhat},
                                        {"ess_bulk", diagnostics.ess_bulk},
                                        {"ess_tail", diagnostics.ess_tail}};
  }
  return json;
}

}  // namespace

FitReport::FitReport(const CategoryData& data, const std::vector<Job>& jobs,
                     const std::vector<FitSummary>& fits)
    : data_(data),
      jobs_(jobs),
      fits_(fits),
      observers_(data.observers.size()),
      models_(jobs.size() / observers_) {}

Estimate FitReport::comparison(std::size_t model, std::size_t against) const {
  if (observers_ == 1) return gain(fit(0, model).scores, fit(0, against).scores);
  std::vector<double> gains(observers_);
  for (std::size_t observer = 0; observer < observers_; ++observer)
    gains[observer] = gain(fit(observer, model).scores, fit(observer, against).scores).median;
  return bootstrap_mean(gains, jobs_.front().problem.settings.seed);
}

std::optional<TTest> FitReport::boundary_shift() const {
  std::vector<double> shifts;
  for (std::size_t index = 0; index < jobs_.size(); ++index) {
    if (jobs_[index].problem.model->kind != CategoryModel::Kind::by_condition) continue;
    if (!is_informed(jobs_[index], "k[1]") ||
        !is_informed(jobs_[index], fmt::format("k[{}]", data_.conditions.size())))
      continue;
    const std::vector<std::string> names = names_in(jobs_[index]);
    const auto first =
        fits_[index].parameters.begin() + (std::ranges::find(names, "k[1]") - names.begin());
    shifts.push_back(first[std::ssize(data_.conditions) - 1].mean - first->mean);
  }
  return t_test(shifts);
}

std::vector<std::string> FitReport::warnings() const {
  std::vector<std::string> all = data_.warnings;
  std::ranges::move(warnings_of(jobs_, fits_), std::back_inserter(all));
  if (models_ > 1 && observers_ > 1 && observers_ < 6) {
    all.push_back(fmt::format("With only {} observers, the bootstrap's intervals are too narrow.",
                              observers_));
  }
  return all;
}

Json FitReport::json() const {
  Json json{{"responses", data_.with_confidence ? "confidence" : "choice"},
            {"conditions", Json::array()},
            {"fits", Json::array()},
            {"comparisons", Json::array()}};
  for (const Value& condition : data_.conditions)
    json["conditions"].push_back(json_from(condition));
  for (std::size_t index = 0; index < jobs_.size(); ++index)
    json["fits"].push_back(as_json(jobs_[index], fits_[index]));
  for (std::size_t against = 0; against < models_; ++against) {
    for (std::size_t model = 0; model < models_; ++model) {
      if (model == against) continue;
      const auto [median, low, high] = comparison(model, against);
      json["comparisons"].push_back({{"model", name(model)},
                                     {"against", name(against)},
                                     {"median", median},
                                     {"low", low},
                                     {"high", high}});
    }
  }
  if (const std::optional<TTest> shift = boundary_shift())
    json["boundary_shift"] = json_from(*shift);
  json["notes"] = data_.notes;
  json["warnings"] = warnings();
  return json;
}

std::string FitReport::posterior_table(std::size_t model) const {
  Cells rows{{"", "mean", "sd", "2.5%", "97.5%", "R-hat", "bulk ESS", "tail ESS"}};
  const std::vector<std::string> names = names_in(jobs_[model]);
  for (std::size_t index = 0; index < names.size(); ++index) {
    const auto& [mean, sd, quantiles, diagnostics] = fit(0, model).parameters[index];
    rows.push_back({names[index], fixed(mean, 3), fixed(sd, 3), fixed(quantiles.low, 3),
                    fixed(quantiles.high, 3), fixed(diagnostics.rhat, 3),
                    fixed(diagnostics.ess_bulk, 0), fixed(diagnostics.ess_tail, 0)});
  }
  return fmt::format("\nPosterior of {}\n\n{}", name(model), table("lrrrrrrr", rows));
}

std::string FitReport::group_table() const {
  std::vector<std::string> order;
  std::map<std::string, std::vector<Mean>> means;
  for (std::size_t job = 0; job < jobs_.size(); ++job) {
    const std::vector<std::string> names = names_in(jobs_[job]);
    for (std::size_t index = 0; index < names.size(); ++index) {
      const auto [entry, fresh] = means.try_emplace(names[index], models_);
      if (fresh)
        order.insert(index == 0 ? order.begin() : std::ranges::find(order, names[index - 1]) + 1,
                     names[index]);
      if (is_informed(jobs_[job], names[index]))
        entry->second[job % models_].add(fits_[job].parameters[index].mean);
    }
  }
  Cells rows{{""}};
  for (std::size_t model = 0; model < models_; ++model)
    rows.front().insert(rows.front().end(), {name(model), ""});
  for (const std::string& parameter : order) {
    std::vector<std::string>& row = rows.emplace_back(1, parameter);
    for (const Mean& mean : means[parameter]) {
      row.push_back(mean.count() > 0 ? fixed(mean.value().value_or(0), 3) : "");
      row.push_back(mean.count() > 0 ? "(" + fixed(mean.sd(), 3) + ")" : "");
    }
  }
  std::string alignment = "l";
  for (std::size_t model = 0; model < models_; ++model) alignment += "rl";
  return "\nPosterior means: their mean (SD) over observers. --observer ID gives one in full.\n\n" +
         table(alignment, rows);
}

std::string FitReport::loo_table() const {
  Cells rows{{"observer", "trials"}};
  for (std::size_t model = 0; model < models_; ++model) rows.front().push_back(name(model));
  if (models_ > 1) rows.front().emplace_back("best");
  for (std::size_t observer = 0; observer < observers_; ++observer) {
    std::vector<std::string> row{data_.observers[observer].id,
                                 std::to_string(data_.observers[observer].trials.size())};
    std::vector<double> elpds;
    for (std::size_t model = 0; model < models_; ++model) {
      elpds.push_back(Loo(fit(observer, model).scores).elpd);
      row.push_back((fit(observer, model).diagnostics.pass() ? "" : "?") + fixed(elpds.back(), 1));
    }
    if (models_ > 1) row.push_back(name(std::ranges::max_element(elpds) - elpds.begin()));
    rows.push_back(row);
  }
  return "\nLeave-one-out log likelihood (PSIS-LOO; higher is better)\n\n" +
         table("lr" + std::string(models_, 'r') + "l", rows);
}

std::string FitReport::comparison_table() const {
  Cells rows{{"model", "against", "gain", "95% interval"}};
  for (std::size_t against = 0; against < models_; ++against) {
    for (std::size_t model = against + 1; model < models_; ++model) {
      const auto [median, low, high] = comparison(model, against);
      rows.push_back({name(model), name(against), fixed(median, 1),
                      fmt::format("[{:.1f}, {:.1f}]", low, high)});
    }
  }
  return fmt::format("\nGain in LOO{}\n\n{}",
                     observers_ > 1 ? " for each observer, by bootstrap across them"
                                    : ", with its interval across trials",
                     table("llrr", rows));
}

std::string FitReport::text() const {
  std::vector<std::string> conditions(data_.conditions.size());
  std::ranges::transform(data_.conditions, conditions.begin(), text_of);
  std::string text = fmt::format(
      "{}, {}",
      observers_ == 1 ? "Observer " + data_.observers.front().id : counted(observers_, "observer"),
      data_.with_confidence ? "choice and confidence" : "choice only");
  text +=
      conditions.size() > 1 ? fmt::format("; conditions {}\n", fmt::join(conditions, ", ")) : "\n";
  for (std::size_t model = 0; model < models_ && observers_ == 1; ++model)
    text += posterior_table(model);
  if (observers_ > 1) text += group_table();
  text += loo_table();
  if (models_ > 1) text += comparison_table();
  if (const std::optional<TTest> shift = boundary_shift()) {
    text += fmt::format(
        "\nBoundary of free, condition {} - {}: {:.1f} deg, SD {:.1f}, t({}) = {:.2f}, {}\n",
        conditions.back(), conditions.front(), shift->mean, shift->sd, shift->df, shift->t,
        p_text(shift->p));
  }
  const auto passed =
      std::ranges::count_if(fits_, [](const FitSummary& each) { return each.diagnostics.pass(); });
  text += fmt::format(
      "\n{} of {} converged (R-hat 1.01 or less, bulk and tail ESS 400 or more){}.\n", passed,
      counted(fits_.size(), "fit"), passed < std::ssize(fits_) ? "; the others are marked ?" : "");
  for (const std::string& note : data_.notes) text += note + '\n';
  return text;
}

}  // namespace limen
