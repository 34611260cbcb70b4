#include "paradigms/input/yaml.h"

#include <fmt/core.h>
#include <yaml-cpp/depthguard.h>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/yaml.h>

#include <sstream>
#include <utility>

namespace limen {
namespace {

// yaml-cpp reports each of these as some other fault, further on, or not at all.
void refuse_odd_spacing(const Source& source) {
  std::istringstream lines(source.text);
  int number = 1;
  for (std::string line; std::getline(lines, line); ++number) {
    const std::size_t first = line.find_first_not_of(" \t\r");
    if (first != std::string::npos && line[first] != '#' && line.find('\t') < first) {
      throw InputError({source.name, number}, "the line is indented with a tab",
                       "Indent with spaces");
    }
    if (line.find(":\u00A0") != std::string::npos ||
        (first != std::string::npos && line.find("\u00A0") == first)) {
      throw InputError({source.name, number}, "a no-break space stands for a plain one",
                       "Type the spaces again");
    }
    if (first != std::string::npos && line.find('\r') < line.find_last_not_of('\r')) {
      throw InputError({source.name, number}, "lines end in a bare carriage return",
                       "Save the file with Unix or Windows line endings");
    }
  }
}

// At a mark that it cannot place, such as a comma after the last brace, yaml-cpp starts one empty
// document after another until memory runs out.
class Progress : public YAML::EventHandler {
  using Mark = const YAML::Mark&;
  using Text = const std::string&;
  using Style = YAML::EmitterStyle::value;

 public:
  void OnDocumentStart(Mark mark) override {
    if (std::exchange(last_, mark.pos) == mark.pos)
      throw YAML::ParserException(mark, "a comma or other mark is out of place");
  }
  // NOLINTBEGIN(readability-named-parameter)
  void OnDocumentEnd() override {}
  void OnNull(Mark, YAML::anchor_t) override {}
  void OnAlias(Mark, YAML::anchor_t) override {}
  void OnScalar(Mark, Text, YAML::anchor_t, Text) override {}
  void OnSequenceStart(Mark, Text, YAML::anchor_t, Style) override {}
  void OnSequenceEnd() override {}
  void OnMapStart(Mark, Text, YAML::anchor_t, Style) override {}
  void OnMapEnd() override {}
  // NOLINTEND(readability-named-parameter)

 private:
  int last_ = -1;
};

void refuse_stray_marks(const Source& source) {
  std::istringstream text(source.text);
  YAML::Parser parser(text);
  Progress progress;
  while (parser.HandleNextDocument(progress)) {
  }
}

}  // namespace

InputError too_deep(const Location& where) {
  return {where, fmt::format("settings are nested more than {} deep", most_yaml_depth),
          "Look for unclosed brackets, or an alias that contains itself"};
}

YAML::Node load_yaml(const Source& source) {
  refuse_odd_spacing(source);
  try {
    refuse_stray_marks(source);
    std::vector<YAML::Node> documents = YAML::LoadAll(source.text);
    std::erase_if(documents, [](const YAML::Node& document) { return document.IsNull(); });
    if (documents.empty()) throw InputError({source.name}, "there are no settings", "Write some");
    if (documents.size() > 1) {
      throw InputError({source.name, documents[1].Mark().line + 1}, "a second document starts here",
                       "Remove the '---' above it");
    }
    return documents.front();
  } catch (const YAML::DeepRecursion& error) {
    throw too_deep({source.name, error.mark.line + 1});
  } catch (const YAML::Exception& error) {
    throw InputError({source.name, error.mark.line + 1}, "this is not valid YAML: " + error.msg,
                     "Check the indentation, brackets and quotes here and just above");
  }
}

}  // namespace limen
