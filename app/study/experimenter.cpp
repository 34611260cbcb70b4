#include "app/study/experimenter.h"

#include <iostream>

#include "app/devices/platform.h"
#include "paradigms/input/text.h"

namespace limen {

bool is_yes(const std::string& answer) {
  const std::string word = lower_case(answer);
  return word == "y" || word == "yes";
}

void Experimenter::confirm(const Question& question) {
  if (!is_yes(ask({question.option, question.text + " [yes/no]"}))) {
    throw Declined({"stopped"}, "the answer was not yes",
                   "Run the command again when you are ready");
  }
}

void Terminal::tell(const std::string& text) { out_ << text << std::endl; }

bool Terminal::is_given(const std::string& option) const {
  return given_.contains(option) && !trimmed(given_.at(option)).empty();
}

std::string Terminal::ask(const Question& question) {
  if (is_given(question.option)) return trimmed(given_.at(question.option));
  // The observer's keys reach the terminal whenever the window loses focus.
  if (&in_ == &std::cin) discard_type_ahead();
  std::string answer;
  while (trimmed(answer).empty()) {
    out_ << question.text << ' ' << std::flush;
    if (!std::getline(in_, answer)) {
      out_ << '\n';
      throw Declined({"stopped"}, "the question got no answer",
                     "Answer it at a terminal, or pass " + question.option);
    }
  }
  return trimmed(answer);
}

}  // namespace limen
