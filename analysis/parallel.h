#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <optional>

// All of limen's use of threads for computing.
namespace limen {

/// Calls `work` with each index below `count`, in any order, and returns once all are done.
void for_each_in_parallel(std::size_t count, const std::function<void(std::size_t)>& work);

/// While this waits for its own parallel work, its thread takes up no other that could hold it up.
void in_isolation(const std::function<void()>& work);

/// Does the work on at most so many threads, or else on all cores.
void with_threads(std::optional<std::size_t> most, const std::function<void()>& work);

/// Work that only its first caller does. Any other helps with its parallel parts meanwhile.
class SharedWork {
 public:
  SharedWork();
  ~SharedWork();
  void do_once(const std::function<void()>& work);

 private:
  struct Flag;
  std::unique_ptr<Flag> flag_;
};

}  // namespace limen
