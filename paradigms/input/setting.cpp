#include "paradigms/input/setting.h"

#include <fmt/core.h>
#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "paradigms/input/yaml.h"

namespace limen {
namespace {

// Aliases can multiply a small file, or make it endless.
constexpr std::size_t most_expanded_bytes = 20'000'000;

}  // namespace

class Setting::Builder {
 public:
  void fill(Setting& setting, const YAML::Node& node, int depth) {
    if (depth > most_yaml_depth) throw too_deep(setting.where_);
    if (node.IsScalar()) {
      setting.kind_ = Kind::text;
      setting.text_ = node.Scalar();
    }
    bytes_ += sizeof(Setting) + setting.path_.size() + setting.text_.size();
    if (bytes_ > most_expanded_bytes) {
      throw InputError(
          setting.where_,
          fmt::format("the settings expand to over {} MB", most_expanded_bytes / 1'000'000),
          "Use fewer settings, and no aliases of aliases");
    }
    if (node.IsSequence()) {
      setting.kind_ = Kind::list;
      for (const YAML::Node& item : node) {
        const std::string path = fmt::format("{}[{}]", setting.path_, setting.children_.size() + 1);
        fill(add_child(setting, path, item), item, depth + 1);
      }
    } else if (node.IsMap()) {
      setting.kind_ = Kind::map;
      std::map<std::string, int> lines;
      for (const auto& entry : node) {
        const std::string key = lower_case(entry.first.Scalar());
        // An empty value is marked at the token after it, so the key gives the line.
        Setting& child = add_child(setting, setting.path_.empty() ? key : setting.path_ + "." + key,
                                   entry.first);
        child.key_ = key;
        if (const auto [first, fresh] = lines.emplace(key, child.where_.line); !fresh) {
          child.refuse(fmt::format("this key is repeated from line {}", first->second),
                       "Keep one of the two");
        }
        fill(child, entry.second, depth + 1);
      }
    }
  }

 private:
  static Setting& add_child(Setting& parent, const std::string& path, const YAML::Node& marked) {
    Setting& child = parent.children_.emplace_back();
    child.path_ = path;
    child.where_ = {parent.where_.source, marked.Mark().line + 1};
    return child;
  }

  std::size_t bytes_ = 0;
};

Source read_yaml_source(const std::filesystem::path& path) { return read_source(path, 1); }

Source inline_or_file(const std::string& option, const std::string& given) {
  std::error_code not_a_path;
  const bool is_inline =
      given.find_first_of("{:") != std::string::npos && !std::filesystem::exists(given, not_a_path);
  return is_inline ? Source{option, given} : read_yaml_source(given);
}

Setting Setting::parse(const Source& source) {
  const YAML::Node document = load_yaml(source);
  Setting root;
  root.where_ = {source.name, document.Mark().line + 1};
  root.attachments_ = source.attachments;
  root.has_run_ = source.has_run;
  Builder().fill(root, document, 0);
  return root;
}

Setting Setting::of_option(const std::string& option, const std::string& text) {
  Setting setting;
  setting.kind_ = Kind::text;
  setting.text_ = text;
  setting.where_ = {option};
  return setting;
}

void Setting::refuse(std::string_view problem, std::string_view remedy) const {
  throw InputError(where_, fmt::format("{}{}{}", path_, path_.empty() ? "" : ": ", problem),
                   remedy);
}

void Setting::allow(const Names& keys) const {
  for (const Setting& entry : entries()) {
    if (std::ranges::count(keys, entry.key_) > 0) continue;
    // In braces, "sd: 0,8 deg" parses as two entries.
    const bool half_a_number = entry.kind_ == Kind::empty && number_from(entry.key_.substr(0, 1));
    if (entry.kind_ == Kind::empty && entry.key_.find(')') != std::string::npos)
      entry.refuse("a comma within { } has split an expression",
                   "Put the whole expression in quotes");
    entry.refuse("unknown key", half_a_number ? "Write decimals with a point, not a comma"
                                              : suggestion(entry.key_, keys));
  }
}

const Setting* Setting::find(std::string_view key) const {
  const auto found = std::ranges::find(entries(), key, &Setting::key_);
  return found == children_.end() ? nullptr : &*found;
}

const Setting& Setting::operator[](std::string_view key) const {
  const Setting* found = find(key);
  if (found == nullptr) refuse(fmt::format("'{}' is missing", key), "Add it");
  return *found;
}

const std::vector<Setting>& Setting::entries() const {
  if (!is_map()) {
    refuse("expected keys with values", "Write 'key: value', with a space after the colon");
  }
  return children_;
}

Names Setting::keys() const {
  Names names;
  for (const Setting& entry : entries()) names.push_back(entry.key_);
  return names;
}

const std::vector<Setting>& Setting::items() const {
  if (!is_list() || children_.empty()) refuse("expected a list", "Write [first, second, ...]");
  return children_;
}

const std::vector<Setting>& Setting::items(std::size_t count) const {
  if (items().size() != count) {
    refuse("the list has " + counted(children_.size(), "item"), fmt::format("Give {}", count));
  }
  return children_;
}

Setting* Setting::at_path(std::string_view path) {
  if (path == path_) return this;
  for (Setting& child : children_) {
    if (Setting* found = path.starts_with(child.path_) ? child.at_path(path) : nullptr)
      return found;
  }
  return nullptr;
}

Setting Setting::with_text(std::string text) const {
  Setting other = *this;
  other.text_ = std::move(text);
  return other;
}

const std::string& Setting::text() const {
  if (kind_ == Kind::empty) refuse("the value is missing", "Write one after the colon");
  if (!is_text()) {
    refuse("expected a single value", "Write one, in quotes if it holds a colon or brackets");
  }
  return text_;
}

std::size_t Setting::one_of(const Names& words) const {
  const std::string given = word();
  const auto found = std::ranges::find(words, given);
  if (found == words.end()) refuse(fmt::format("'{}' is unknown", text_), suggestion(given, words));
  return found - words.begin();
}

double Setting::number() const {
  const std::optional<double> number = number_from(trimmed(text()));
  if (!number) refuse(fmt::format("'{}' is not a number", text_), "Write one such as 12 or 0.35");
  return *number;
}

int Setting::integer(int least, int most) const {
  const std::optional<double> number = number_from(trimmed(text()));
  if (!number || *number != std::floor(*number) || *number < least || *number > most) {
    refuse(fmt::format("'{}' will not do", text_),
           fmt::format("Write a whole number from {} to {}", least, most));
  }
  return static_cast<int>(*number);
}

}  // namespace limen
