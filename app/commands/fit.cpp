#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "app/commands/printing/fit_report.h"
#include "app/commands/printing/output.h"
#include "app/commands/setup.h"
#include "app/fitting/batch.h"
#include "app/fitting/draws.h"
#include "app/store/write_file.h"

namespace limen {
namespace {

void print_log_likelihoods(const FitBatch& batch, bool json) {
  Json fits = Json::array();
  std::vector<std::vector<std::string>> rows{{"observer", "model", "trials", "log likelihood"}};
  for (const auto& [observer, model, trials, log_likelihood] : batch.evaluations) {
    fits.push_back({{"observer", observer},
                    {"model", model},
                    {"trials", trials},
                    {"log_lik", log_likelihood}});
    rows.push_back(
        {observer, std::string(model), std::to_string(trials), fixed(log_likelihood, 3)});
  }
  if (json) return print_json({{"fits", fits}, {"notes", batch.notes}});
  fmt::print("{}", table("llrr", rows));
  for (const std::string& note : batch.notes) fmt::print("{}\n", note);
}

void prepare_for_draws(const FitOptions& options, const std::vector<Job>& jobs) {
  const std::filesystem::path folder = options.draws.value();
  require_folder("--draws", folder);
  for (const Job& job : jobs) {
    for (const std::filesystem::path& path : draws_paths(folder, job))
      require_free(path, options.force);
  }
  create_directories(folder);
}

/// The one model that any protocol has.
void fit_custom(const FitOptions& options) {
  refuse_model_options(options);
  std::vector<std::string> where = condition_reading_from(options).where;
  for (const std::string& id : options.observers) where.push_back("observer=" + id);
  if (options.block) where.push_back("block_name=" + *options.block);
  psychometric({.data = options.data,
                .columns = options.columns,
                .where = where,
                .threads = options.threads,
                .drop_missing = options.drop_missing,
                .json = options.json});
}

}  // namespace

void fit(const FitOptions& options) {
  if (is_by_condition(options)) return fit_custom(options);
  const FitBatch batch = is_of_dots(options) ? tracking_fits(options) : category_fits(options);
  if (options.at) {
    print_log_likelihoods(batch, options.json);
    return print_warnings(batch.warnings);
  }
  if (options.draws) prepare_for_draws(options, batch.jobs);
  const std::vector<FitSummary> fits =
      fit_all(batch.jobs, {options.threads, kept_fits_folder(), options.draws, options.refit});
  const FitReport report(batch, fits);
  options.json ? print_json(report.json()) : fmt::print("{}", report.text());
  print_warnings(report.warnings());
}

}  // namespace limen
