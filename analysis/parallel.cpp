#include "analysis/parallel.h"

#include <tbb/collaborative_call_once.h>
#include <tbb/global_control.h>
#include <tbb/info.h>
#include <tbb/parallel_for.h>

#include <algorithm>

#ifdef LIMEN_THREAD_SANITIZER
#include <sanitizer/tsan_interface.h>
#endif

namespace limen {
namespace {

// The thread sanitizer cannot see into oneTBB, so it is told here where work changes hands.
#ifdef LIMEN_THREAD_SANITIZER
void hand_over(void* mark) { __tsan_release(mark); }
void take_over(void* mark) { __tsan_acquire(mark); }
#else
void hand_over(void* /*mark*/) {}
void take_over(void* /*mark*/) {}
#endif

}  // namespace

void for_each_in_parallel(std::size_t count, const std::function<void(std::size_t)>& work) {
  char start = 0;
  char end = 0;
  hand_over(&start);
  tbb::parallel_for(
      std::size_t{0}, count,
      [&](std::size_t index) {
        take_over(&start);
        work(index);
        hand_over(&end);
      },
      tbb::simple_partitioner());
  take_over(&end);
}

void in_isolation(const std::function<void()>& work) { tbb::this_task_arena::isolate(work); }

void with_threads(std::optional<std::size_t> most, const std::function<void()>& work) {
  const std::size_t cores = tbb::info::default_concurrency();
  const tbb::global_control limit(tbb::global_control::max_allowed_parallelism,
                                  std::min(cores, most.value_or(cores)));
  work();
}

struct SharedWork::Flag : tbb::collaborative_once_flag {};

SharedWork::SharedWork() : flag_(std::make_unique<Flag>()) {}
SharedWork::~SharedWork() = default;

void SharedWork::do_once(const std::function<void()>& work) {
  hand_over(this);
  tbb::collaborative_call_once(*flag_, [&] {
    take_over(this);
    work();
    hand_over(this);
  });
  take_over(this);
}

}  // namespace limen
