#pragma once

#include "paradigms/custom/scope.h"

namespace limen::custom {

/// Text in which {EXPRESSION} stands for its value.
class Template {
 public:
  /// One that is `exact`, as a file's name is, must be checked in every form.
  Template(const Setting& setting, Scope& scope, unsigned allowed, bool exact);

  /// All that it can be, or its extremes where a number is not exact. One trial has one.
  [[nodiscard]] std::vector<std::string> candidates(Evaluation& evaluation) const;
  [[nodiscard]] const Setting& source() const { return *source_; }
  [[nodiscard]] unsigned uses() const;

 private:
  [[nodiscard]] std::vector<std::string> spellings(const Expression& field,
                                                   Evaluation& evaluation) const;

  const Setting* source_;
  bool exact_;
  /// One before each field, and one after the last.
  std::vector<std::string> texts_;
  std::vector<Expression> fields_;
};

}  // namespace limen::custom
