#include "tests/support/readers.h"

#include <boost/algorithm/string/replace.hpp>

#include "app/data/condition_statistics.h"
#include "app/data/counts.h"
#include "app/data/dot_data.h"
#include "app/data/summary.h"
#include "paradigms/readings.h"
#include "tests/support/custom.h"

namespace limen::test {
namespace {

using Path = std::filesystem::path;

/// What `check` has passed must not fail in a trial.
void check_and_plan(const Source& source) {
  static const Rig rig = reference_rig();
  const Protocol protocol = parse_protocol(source, rig);
  // A QUEST grid may rightly take gigabytes.
  const auto is_quest = [](const auto& entry) {
    return std::holds_alternative<QuestPlan>(entry.second.plan.method);
  };
  if (std::ranges::any_of(protocol.staircases, is_quest)) return;
  Schedule schedule(protocol, {1, "S01"}, {});
  for (int block = 1;
       block <= std::min<int>(3, static_cast<int>(protocol.session(1).blocks.size())); ++block) {
    const std::string late =
        refusal([&] { static_cast<void>(schedule.plan({.block = block}, rig.refresh, 0.01)); });
    if (late != "accepted") throw std::logic_error("it passed the check, but: " + late);
  }
}

void read_expression(const Path& file) {
  const std::string text =
      boost::algorithm::replace_all_copy(read_yaml_source(file).text, "\n", " ");
  check_and_plan({"study.yaml", custom_with({{"contrast: 0.2", "contrast: |-\n    " + text}})});
}

void read_conditions(const Path& file) {
  check_and_plan(
      {"study.yaml",
       custom_with({{"variables:\n  contrast: 0.2", "conditions: " + file.filename().string()}}),
       std::make_shared<Attachments>(file.parent_path())});
}

void read_trials(const Path& file) {
  const std::array verdicts{refusal([&] { summarise(read_responses({file}), {}); }),
                            refusal([&] { read_counts(read_trial_tables({file}), {}); }),
                            refusal([&] { read_dot_data({file}, {}); }), refusal([&] {
                              ConditionData data =
                                  read_condition_data(read_trial_tables({file}), {{"cue"}});
                              tests_of(data, data.notes);
                            })};
  if (std::ranges::count(verdicts, "accepted") == 0) read_responses({file});
}

const std::map<std::string, void (*)(const Path&)>& readers() {
  static const std::map<std::string, void (*)(const Path&)> all{
      {"conditions", read_conditions},
      {"expression", read_expression},
      {"protocol", [](const Path& file) { check_and_plan(find_protocol(file)); }},
      {"readings", [](const Path& file) { GammaCurve::through(read_readings(file)); }},
      {"rig", [](const Path& file) { read_rig(file); }},
      {"staircase",
       [](const Path& file) { read_lone_staircase(Setting::parse(read_yaml_source(file))); }},
      {"trials", read_trials}};
  return all;
}

}  // namespace

std::vector<std::string> reader_names() {
  std::vector<std::string> names;
  for (const auto& [name, read] : readers()) names.push_back(name);
  return names;
}

std::string read_as(const std::string& reader, const std::string& bytes) {
  static Folder folder;
  const Path file = folder.write("input.txt", bytes);
  return refusal([&] { readers().at(reader)(file); });
}

}  // namespace limen::test
