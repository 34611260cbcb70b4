#include "app/fitting/grid.h"

#include <fmt/core.h>

#include <cmath>

#include "analysis/inference/bootstrap.h"
#include "paradigms/input/text.h"

namespace limen {

Estimate FitGrid::comparison(std::size_t model, std::size_t against) const {
  if (observers() == 1) {
    // Each LOO has a Monte Carlo error too, which is all that parts two identical models.
    const Estimate found = gain(at(0, model).scores, at(0, against).scores);
    const double reach = std::hypot(found.high - found.median, loo_resolution);
    return {found.median, found.median - reach, found.median + reach};
  }
  std::vector<double> gains(observers());
  for (std::size_t observer = 0; observer < gains.size(); ++observer)
    gains[observer] = gain(at(observer, model).scores, at(observer, against).scores).median;
  return bootstrap_mean(gains, jobs.front().settings.seed);
}

std::string FitGrid::doubt(std::size_t model) const {
  int failed = 0;
  for (std::size_t observer = 0; observer < observers(); ++observer)
    failed += at(observer, model).diagnostics.pass() ? 0 : 1;
  return failed > 0 ? fmt::format("{} of {} did not converge", failed, counted(observers(), "fit"))
                    : "";
}

}  // namespace limen
