#pragma once

#include "app/devices/child.h"
#include "app/report/content.h"

namespace limen {

/// A report's content, worked out by another limen. The last one stays until the next is ready.
class Analysis {
 public:
  Analysis() = default;
  Analysis(const Analysis&) = delete;
  Analysis& operator=(const Analysis&) = delete;
  ~Analysis();

  /// The arguments are those of `limen report`.
  void start(std::vector<std::string> arguments,
             const std::optional<std::string>& input = std::nullopt);
  /// Call on each frame.
  void update();
  [[nodiscard]] bool busy() const { return child_.has_value(); }

  std::optional<ReportContent> content;
  /// The last line of its progress, or why it failed.
  std::string progress, failure;

 private:
  std::optional<Child> child_;
  std::string output_;
};

}  // namespace limen
