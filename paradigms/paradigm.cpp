#include "paradigms/paradigm.h"

#include <algorithm>
#include <cmath>

namespace limen {

int Factor::share(const Condition& condition, int trials) const {
  return trials / std::max(1, total_weight()) * condition.weight;
}

Seconds ModelObserver::response_time(const Trial& /*trial*/, Random& random) const {
  return Seconds{0.6 * std::exp(random.normal(0, 0.35))};
}

}  // namespace limen
