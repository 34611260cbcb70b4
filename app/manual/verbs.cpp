#include "app/manual/verbs.h"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <functional>
#include <map>

#include "embedded/manual.h"
#include "paradigms/protocol.h"

namespace limen {
namespace {

std::string filled(std::string_view file, const std::map<std::string, std::string>& fields) {
  std::string text(embedded::manual().at(file));
  for (const auto& [mark, value] : fields) boost::algorithm::replace_all(text, mark, value);
  return text;
}

std::string for_roff(const std::string& text) {
  return boost::algorithm::replace_all_copy(text, "-", "\\-");
}

bool is_flag(const Verb::Option& option) { return option.name.starts_with('-'); }

/// None where it is the user's own word, or a file.
std::string values_of(const Verb::Option& option) {
  if (option.name == "--from") return "$protocols";
  if (option.value.find('|') == std::string::npos) return "";
  return boost::algorithm::replace_all_copy(option.value, "|", " ");
}

}  // namespace

std::string man_page(const std::vector<Verb>& verbs) {
  std::string text;
  for (auto [name, about, options] : verbs) {
    std::stable_partition(options.begin(), options.end(), std::not_fn(is_flag));
    text += ".SS limen " + name;
    for (const Verb::Option& option : options) {
      if (!is_flag(option)) text += ' ' + (option.required ? option.name : '[' + option.name + ']');
    }
    text += '\n' + for_roff(about) + ".\n";
    for (const Verb::Option& option : options) {
      text += fmt::format(".TP\n\\fB{}\\fR \\fI{}\\fR\n\\&{}\n", for_roff(option.name),
                          is_flag(option) ? for_roff(option.value) : "", for_roff(option.about));
    }
  }
  return filled("limen.1.in", {{"@commands@\n", text}, {"@version@", LIMEN_VERSION}});
}

std::string bash_completion(const std::vector<Verb>& verbs) {
  // By the words that come before them.
  std::map<std::string, std::string> choices{{"limen", " --help --version"}};
  for (const Verb& verb : verbs) {
    const std::string whole = "limen " + verb.name;
    choices[whole.substr(0, whole.rfind(' '))] += whole.substr(whole.rfind(' '));
    std::string& own = choices[whole] += " --help";
    for (const Verb::Option& option : verb.options) {
      if (is_flag(option)) own += ' ' + option.name;
      if (option.name == "PROTOCOL") own += " $protocols";
      if (is_flag(option) && !option.value.empty())
        choices[whole + ' ' + option.name] = ' ' + values_of(option);
    }
  }
  std::string entries;
  for (const auto& [before, words] : choices)
    entries += fmt::format("    ['{}']=\"{}\"\n", before, words.substr(1));
  return filled("completion.bash.in",
                {{"@choices@\n", entries},
                 {"@protocols@", fmt::to_string(fmt::join(shipped_protocols(), " "))}});
}

}  // namespace limen
