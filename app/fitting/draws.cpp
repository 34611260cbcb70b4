#include "app/fitting/draws.h"

#include <fmt/format.h>

#include <algorithm>

#include "app/store/paths.h"
#include "app/store/write_file.h"

namespace limen {
namespace {

std::string hamiltonian_header(const std::vector<std::string>& names, const Sample& sample) {
  std::string text = fmt::format(
      "# max_depth = {}\n# algorithm = hmc\n# metric = dense_e\n"
      "lp__,accept_stat__,stepsize__,treedepth__,n_leapfrog__,divergent__,energy__,{}\n"
      "# Adaptation terminated\n# Step size = {:.6g}\n# Elements of inverse mass matrix:\n",
      most_tree_depth, fmt::join(names, ","), sample.step_size);
  for (const std::vector<double>& row : sample.inverse_metric)
    text += fmt::format("# {:.6g}\n", fmt::join(row, ", "));
  return text;
}

}  // namespace

std::vector<std::filesystem::path> draws_paths(const std::filesystem::path& folder,
                                               const Job& job) {
  std::vector<std::filesystem::path> paths;
  for (std::size_t chain = 1; chain <= job.settings.chains; ++chain) {
    paths.push_back(folder / fmt::format("{}-{}-{}-{}.csv", file_name_from(job.observer), job.model,
                                         job.responses, chain));
  }
  return paths;
}

void write_draws(const std::filesystem::path& folder, const Job& job, const Sample& sample) {
  std::vector<std::string> names;
  for (const Job::Parameter& parameter : job.parameters) {
    std::ranges::replace(names.emplace_back(parameter.name), '[', '.');
    std::erase(names.back(), ']');
  }
  const std::vector<std::filesystem::path> paths = draws_paths(folder, job);
  const std::size_t length = sample.transitions.size() / sample.chains;
  // Draws that came from no trajectory are written as those of CmdStan's plain sampler.
  const bool hamiltonian = !sample.inverse_metric.empty();
  for (std::size_t chain = 0; chain < sample.chains; ++chain) {
    std::string csv = fmt::format(
        "# model = {}\n# method = sample\n# num_samples = {}\n# num_warmup = {}\n"
        "# save_warmup = 0\n# thin = {}\n# id = {}\n# seed = {}\n",
        job.model, length * sample.thinning, sample.warm_up, sample.thinning, chain + 1,
        job.settings.seed);
    csv += hamiltonian ? hamiltonian_header(names, sample)
                       : fmt::format("# algorithm = fixed_param\nlp__,accept_stat__,{}\n",
                                     fmt::join(names, ","));
    for (std::size_t draw = chain * length; draw < (chain + 1) * length; ++draw) {
      const Transition& step = sample.transitions[draw];
      csv += fmt::format("{:.9g},{:.6g}", step.log_density, step.acceptance);
      if (hamiltonian)
        csv += fmt::format(",{:.6g},{},{},{:d},{:.9g}", step.step_size, step.depth, step.steps,
                           step.divergent, step.energy);
      for (const std::vector<double>& parameter : sample.draws)
        csv += fmt::format(",{}", parameter[draw]);
      csv += '\n';
    }
    // CmdStanPy wants two lines of comment here, where CmdStan puts its times.
    write_file(paths[chain], csv + "#\n#\n");
  }
}

}  // namespace limen
