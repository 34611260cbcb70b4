#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "paradigms/input/error.h"
#include "paradigms/input/text.h"

namespace limen {

using Names = std::vector<std::string_view>;

Source read_yaml_source(const std::filesystem::path& path);

/// An option's value that is a mapping: inline, or the path of a file.
Source inline_or_file(const std::string& option, const std::string& given);

/// A value in a YAML file that knows where it stands, so that every refusal names its line. Keys
/// are read in lower case.
class Setting {
 public:
  static Setting parse(const Source& source);
  /// A command-line option's value, to be read and refused as a protocol's would be.
  static Setting of_option(const std::string& option, const std::string& text);

  [[nodiscard]] bool is_map() const { return kind_ == Kind::map; }
  [[nodiscard]] bool is_list() const { return kind_ == Kind::list; }
  [[nodiscard]] bool is_text() const { return kind_ == Kind::text; }
  /// No value at all, or [].
  [[nodiscard]] bool is_empty() const { return !is_text() && !is_map() && children_.empty(); }
  [[nodiscard]] const std::string& key() const { return key_; }
  /// Such as "timing.attention.cue".
  [[nodiscard]] const std::string& path() const { return path_; }
  [[nodiscard]] const Location& where() const { return where_; }
  /// These two are its source's, and only the outermost setting has them.
  [[nodiscard]] const std::shared_ptr<Attachments>& attachments() const { return attachments_; }
  [[nodiscard]] bool has_run() const { return has_run_; }

  /// Refuses any other key. Call it before reading a map, so that a mistyped key is reported as
  /// such and not as a missing one.
  void allow(const Names& keys) const;
  [[nodiscard]] const Setting& operator[](std::string_view key) const;
  [[nodiscard]] const Setting* find(std::string_view key) const;
  [[nodiscard]] const std::vector<Setting>& entries() const;
  [[nodiscard]] Names keys() const;

  [[nodiscard]] const std::vector<Setting>& items() const;
  [[nodiscard]] const std::vector<Setting>& items(std::size_t count) const;

  /// A list's items, or else this one value.
  [[nodiscard]] std::span<const Setting> one_or_more() const {
    return is_list() ? std::span(items()) : std::span(this, 1);
  }

  /// The setting within this one that has such a `path`, if any.
  [[nodiscard]] Setting* at_path(std::string_view path);
  /// Another value in the same place.
  [[nodiscard]] Setting with_text(std::string text) const;

  [[nodiscard]] const std::string& text() const;
  /// The text without regard to letter case.
  [[nodiscard]] std::string word() const { return lower_case(trimmed(text())); }
  /// The index of this word among `words`.
  [[nodiscard]] std::size_t one_of(const Names& words) const;
  [[nodiscard]] double number() const;
  [[nodiscard]] int integer(int least, int most) const;

  /// The element of `named` whose `name` is this word.
  template <class Range>
  [[nodiscard]] const auto& pick(const Range& named) const {
    Names names;
    for (const auto& element : named) names.push_back(element.name);
    return named[one_of(names)];
  }

  /// `problem` follows this setting's path, as in "timing.cue: 805 ms is 80.5 frames".
  [[noreturn]] void refuse(std::string_view problem, std::string_view remedy) const;

 private:
  enum class Kind { empty, text, list, map };
  class Builder;

  Kind kind_ = Kind::empty;
  bool has_run_ = false;
  std::string key_, path_, text_;
  Location where_;
  std::vector<Setting> children_;
  std::shared_ptr<Attachments> attachments_;
};

}  // namespace limen
