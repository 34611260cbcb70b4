#include "app/fitting/threads.h"

#include <tbb/global_control.h>
#include <tbb/info.h>

#include <algorithm>

namespace limen {

void with_threads(std::optional<std::size_t> most, const std::function<void()>& work) {
  const std::size_t cores = tbb::info::default_concurrency();
  const tbb::global_control limit(tbb::global_control::max_allowed_parallelism,
                                  std::min(cores, most.value_or(cores)));
  work();
}

}  // namespace limen
