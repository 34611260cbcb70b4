#include "app/console/analysis.h"

#include <nlohmann/json.hpp>

namespace limen {

Analysis::~Analysis() {
  if (child_) child_->terminate();
}

void Analysis::start(std::vector<std::string> arguments, const std::optional<std::string>& input) {
  if (child_) child_->terminate();
  arguments.insert(arguments.begin(), {"report", "--json"});
  child_.emplace(arguments, input);
  output_.clear();
  progress.clear();
}

void Analysis::update() {
  if (!child_) return;
  const std::optional<int> status = child_->status();
  output_ += child_->take_output();
  if (const std::string errors = trimmed(child_->take_errors()); !errors.empty())
    progress = errors.substr(errors.rfind('\n') + 1);
  if (!status) return;
  child_.reset();
  failure = *status == 0 ? "" : "The analysis failed. " + progress;
  try {
    if (*status == 0) content = report_from(Json::parse(output_));
  } catch (const Json::exception&) {
    failure = "The analysis gave a figure that cannot be drawn.";
  }
}

}  // namespace limen
