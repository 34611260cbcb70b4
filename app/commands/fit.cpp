#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "analysis/category/likelihood.h"
#include "app/commands/fit_report.h"
#include "app/commands/output.h"
#include "app/commands/setup.h"
#include "app/fitting/draws.h"
#include "app/store/write_file.h"
#include "paradigms/gabor/parameters.h"

namespace limen {
namespace {

void print_log_likelihoods(const FitOptions& options, const CategoryData& data,
                           const Models& models) {
  const Setting given = Setting::parse(inline_or_file("--at", options.at.value()));
  Json fits = Json::array();
  std::vector<std::vector<std::string>> rows{{"observer", "model", "trials", "log likelihood"}};
  for (const auto& [id, design, trials] : data.observers) {
    given.allow(parameter_keys(models, design));
    for (const CategoryModel* model : models) {
      for (const std::string_view key : gabor::parameter_keys(*model, design)) {
        if (!key.starts_with("lapse")) static_cast<void>(given[key]);
      }
      const double log_likelihood =
          CategoryLikelihood(*model, design, trials)
              .log_likelihood(gabor::read_parameters(given, *model, design, {}));
      fits.push_back({{"observer", id},
                      {"model", model->name},
                      {"trials", trials.size()},
                      {"log_lik", log_likelihood}});
      rows.push_back({id, std::string(model->name), std::to_string(trials.size()),
                      fmt::format("{:.3f}", log_likelihood)});
    }
  }
  if (options.json) return print_json({{"fits", fits}, {"notes", data.notes}});
  fmt::print("{}", table("llrr", rows));
  for (const std::string& note : data.notes) fmt::print("{}\n", note);
}

void prepare_for_draws(const FitOptions& options, const std::vector<Job>& jobs) {
  const std::filesystem::path folder = options.draws.value();
  require_folder("--draws", folder);
  for (const Job& job : jobs) {
    for (const std::filesystem::path& path : draws_paths(folder, job.observer, job.problem))
      require_free(path, options.force);
  }
  create_directories(folder);
}

}  // namespace

void fit(const FitOptions& options) {
  CategoryData data = category_data(
      read_responses(options.data, {Reading::Purpose::fit, options.columns, options.where}),
      selection_from(options),
      {options.observers, options.conditions, wants_confidence(options), options.confidence_levels,
       options.category_sds, options.drop_missing, options.pool});
  const Models models = choose_models(options, data.with_confidence);
  if (options.priors) data.notes.push_back("The priors are not the paper's: " + *options.priors);
  if (options.at) {
    print_log_likelihoods(options, data, models);
    return print_warnings(data.warnings);
  }

  std::vector<Job> jobs;
  for (const auto& [id, design, trials] : data.observers)
    add_jobs(jobs, options, models, id, design, trials);
  if (options.draws) prepare_for_draws(options, jobs);
  const std::vector<FitSummary> fits =
      fit_all(jobs, {options.threads, kept_fits_folder(), options.draws, options.refit});
  const FitReport report(data, jobs, fits);
  options.json ? print_json(report.json()) : fmt::print("{}", report.text());
  print_warnings(report.warnings());
}

}  // namespace limen
