#pragma once

#include <iosfwd>
#include <map>
#include <string>

#include "paradigms/input/error.h"

namespace limen {

struct Plate;

struct Question {
  /// The command-line option that answers it, such as "--yes".
  std::string option;
  std::string text;
};

/// A question got no answer, or the answer "no".
class Declined : public InputError {
 public:
  using InputError::InputError;
};

/// The person running the study, as against the observer.
class Experimenter {
 public:
  virtual ~Experimenter() = default;
  virtual void tell(const std::string& text) = 0;
  /// Whichever of the two can be shown.
  virtual void show(const Plate& /*figure*/, const std::string& in_characters) {
    tell(in_characters);
  }
  /// Never gives an empty answer.
  virtual std::string ask(const Question& question) = 0;

  /// Throws Declined unless the answer is yes.
  void confirm(const Question& question);
};

bool is_yes(const std::string& answer);

/// Asks at the terminal, except where an option has already given the answer.
class Terminal : public Experimenter {
 public:
  using Answers = std::map<std::string, std::string>;

  Terminal(std::istream& in, std::ostream& out, Answers given = {})
      : in_(in), out_(out), given_(std::move(given)) {}

  void tell(const std::string& text) override;
  std::string ask(const Question& question) override;
  [[nodiscard]] bool is_given(const std::string& option) const;

 private:
  std::istream& in_;
  std::ostream& out_;
  Answers given_;
};

}  // namespace limen
