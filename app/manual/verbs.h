#pragma once

#include <string>
#include <vector>

// The command line, in the forms that `man` and the shell read.
namespace limen {

struct Verb {
  struct Option {
    /// Such as "--rig", or "PROTOCOL".
    std::string name;
    /// What follows it, if anything: such as "FILE", or "csv|bids".
    std::string value;
    std::string about;
    bool required = false;
  };
  /// Such as "rig new".
  std::string name;
  std::string about;
  std::vector<Option> options;
};

std::string man_page(const std::vector<Verb>& verbs);
std::string bash_completion(const std::vector<Verb>& verbs);

}  // namespace limen
