#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "app/commands/commands.h"
#include "app/commands/printing/output.h"
#include "app/manual/grammar_pages.h"
#include "app/store/write_file.h"
#include "paradigms/custom/paradigm.h"
#include "paradigms/protocol.h"

namespace limen {
namespace {

constexpr std::string_view schema_file = "limen.schema.json";

std::string renamed(std::string text, const Setting& old_name, const std::string& name) {
  std::size_t start = 0;
  for (int line = 1; line < old_name.where().line; ++line) start = text.find('\n', start) + 1;
  start = text.find(old_name.text(), text.find(':', start));
  if (start == std::string::npos)
    old_name.refuse("it cannot be found to change", "Write it as 'name: NAME'");
  return text.replace(start, old_name.text().size(), name);
}

}  // namespace

void new_protocol(const NewOptions& options) {
  const std::vector<std::string> shipped = shipped_protocols();
  if (options.from.empty())
    throw InputError({"--from"}, "there is no example to start from",
                     fmt::format("Give one of: {}", fmt::join(shipped, ", ")));
  std::filesystem::path path = options.name;
  if (const std::string ending = lower_case(path.extension().string());
      ending != ".yaml" && ending != ".yml")
    path += ".yaml";
  const std::string name = path.stem().string();
  require_safe_name(name, "the name", {"NAME"});
  if (std::ranges::count(shipped, lower_case(name)) > 0)
    throw InputError(
        {"NAME"},
        fmt::format("a shipped protocol is called {}, and would share its data folder", name),
        "Choose another");
  require_free(path, options.force);

  const Source example = find_protocol(options.from);
  const Setting root = Setting::parse(example);
  std::string text = renamed(example.text, root["name"], name);
  const std::string modeline = fmt::format("# yaml-language-server: $schema={}\n", schema_file);
  const bool custom = root["paradigm"].word() == custom::paradigm_name;
  if (custom && !text.starts_with(modeline)) text = modeline + text;
  write_file(path, text);
  if (custom) write_file(path.parent_path() / schema_file, grammar_schema().dump(2) + '\n');

  if (options.json) return print_json({{"file", path.string()}, {"name", name}});
  fmt::print("Wrote {}{}. Edit it, and then:\n", path.string(),
             custom ? fmt::format(", and {} for your editor", schema_file) : "");
  fmt::print("  limen check {0}\n  limen run {0} --observer me --pilot\n", path.string());
}

}  // namespace limen
