#include "app/fitting/draws.h"

#include <fmt/format.h>

#include <algorithm>

#include "app/store/paths.h"
#include "app/store/write_file.h"

namespace limen {

std::vector<std::filesystem::path> draws_paths(const std::filesystem::path& folder,
                                               const std::string& observer,
                                               const CategoryProblem& problem) {
  std::vector<std::filesystem::path> paths;
  for (std::size_t chain = 1; chain <= problem.settings.chains; ++chain) {
    paths.push_back(folder /
                    fmt::format("{}-{}-{}-{}.csv", file_name_from(observer), problem.model->name,
                                problem.design.responses == 2 ? "choice" : "confidence", chain));
  }
  return paths;
}

void write_draws(const std::vector<std::filesystem::path>& paths, const CategoryProblem& problem,
                 const Sample& sample) {
  std::vector<std::string> names = problem.model->parameter_names(problem.design);
  for (std::string& name : names) {
    std::ranges::replace(name, '[', '.');
    std::erase(name, ']');
  }
  const std::size_t length = sample.transitions.size() / sample.chains;
  for (std::size_t chain = 0; chain < sample.chains; ++chain) {
    std::string csv = fmt::format(
        "# model = {}\n# method = sample\n# num_samples = {}\n# num_warmup = {}\n# save_warmup = "
        "0\n"
        "# thin = {}\n# max_depth = {}\n# algorithm = hmc\n# metric = dense_e\n# id = {}\n# seed = "
        "{}\n"
        "lp__,accept_stat__,stepsize__,treedepth__,n_leapfrog__,divergent__,energy__,{}\n",
        problem.model->name, length * sample.thinning, sample.warm_up, sample.thinning,
        most_tree_depth, chain + 1, problem.settings.seed, fmt::join(names, ","));
    csv += fmt::format(
        "# Adaptation terminated\n# Step size = {:.6g}\n# Elements of inverse mass matrix:\n",
        sample.step_size);
    for (const std::vector<double>& row : sample.inverse_metric)
      csv += fmt::format("# {:.6g}\n", fmt::join(row, ", "));
    for (std::size_t draw = chain * length; draw < (chain + 1) * length; ++draw) {
      const Transition& step = sample.transitions[draw];
      csv +=
          fmt::format("{:.9g},{:.6g},{:.6g},{},{},{:d},{:.9g}", step.log_density, step.acceptance,
                      step.step_size, step.depth, step.steps, step.divergent, step.energy);
      for (const std::vector<double>& parameter : sample.draws)
        csv += fmt::format(",{}", parameter[draw]);
      csv += '\n';
    }
    // CmdStanPy wants two lines of comment here, where CmdStan puts its times.
    write_file(paths[chain], csv + "#\n#\n");
  }
}

}  // namespace limen
