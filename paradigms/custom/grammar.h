#pragma once

// The keys of a custom protocol, from assets/grammar.yaml.

#include <optional>
#include <string>
#include <vector>

#include "paradigms/input/setting.h"

namespace limen::custom {

struct Rule {
  std::string name;
  /// Such as "degrees", "list of session" or "yes | no".
  std::string holds;
  bool required = false;
  const Setting* fallback = nullptr;
  std::string about;
  /// In base units.
  std::optional<double> above, least, most;
  bool steady = false;

  /// The words of a choice such as "yes | no", and otherwise none.
  [[nodiscard]] Names options() const;
};

struct Section {
  std::string name, about;
  std::vector<std::string> extends;
  /// The last `own` are not inherited.
  std::vector<Rule> rules;
  std::size_t own = 0;

  [[nodiscard]] Names keys() const;
  [[nodiscard]] const Rule& rule(std::string_view key) const;
  /// Refuses a key that it does not have, and the lack of one that it needs.
  void check(const Setting& setting) const;
  /// What `setting` gives for this key, or else the default, if there is one.
  [[nodiscard]] const Setting* find(const Setting& setting, std::string_view key) const;
};

const std::vector<Section>& grammar();
const Section& section(std::string_view name);

/// The sections that an item's `kind` may name.
Names kinds_of_item();

bool read_yes(const Setting& setting);

}  // namespace limen::custom
