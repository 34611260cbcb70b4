#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "app/commands/output.h"
#include "app/commands/setup.h"

namespace limen {
namespace {

/// The block's own level or, where the observer's would take its place, the study's first fixed
/// one.
double level_for(const Block& block, const Protocol& protocol, const PredictOptions& options) {
  if (options.contrast)
    return read_fixed_level(Setting::of_option("--contrast", *options.contrast),
                            protocol.paradigm->ceiling());
  if (const auto* own = std::get_if<FixedLevel>(&block.level)) return own->value;
  for (const Session& session : protocol.sessions) {
    for (const Block& other : session.blocks) {
      if (const auto* level = std::get_if<FixedLevel>(&other.level)) return level->value;
    }
  }
  throw InputError({protocol.source.name}, fmt::format("it fixes no {}", protocol.kind->level_name),
                   "Give one with --contrast");
}

std::string cell_text(const Value& value) {
  const auto* number = std::get_if<double>(&value);
  return number != nullptr ? fixed(*number, 3) : value == Value{} ? "-" : text_of(value);
}

}  // namespace

void predict(const PredictOptions& options) {
  const Protocol protocol =
      parse_protocol(find_protocol(options.protocol), choose_rig(options, false));
  const std::unique_ptr<ModelObserver> observer = model_observer_from(options, protocol);
  const Block& block = protocol.main_block();
  const double level = level_for(block, protocol, options);

  Json conditions = Json::array();
  std::vector<std::vector<std::string>> rows(1);
  for (const Prediction& prediction : observer->predict(*block.task, level)) {
    Json entry;
    std::vector<std::string> header;
    std::vector<std::string>& row = rows.emplace_back();
    for (const auto& [name, value] : prediction.columns) {
      entry[name] = json_from(value);
      header.push_back(name);
      row.push_back(cell_text(value));
    }
    for (std::size_t answer = 0; answer < prediction.answer_chances.size(); ++answer) {
      header.push_back(fmt::format("p({})", answer + 1));
      row.push_back(fixed(prediction.answer_chances[answer], 3));
    }
    entry["responses"] = prediction.answer_chances;
    conditions.push_back(entry);
    rows.front() = header;
  }
  if (options.json) {
    return print_json({{"model", observer->description()},
                       {"block", block.name},
                       {protocol.kind->level_name, level},
                       {"conditions", conditions}});
  }
  fmt::print("{}\n\nExpected in {} blocks at {} {:g}, with the chance of each response\n\n{}",
             observer->description(), block.name, protocol.kind->level_name, level,
             table("l" + std::string(rows.front().size() - 1, 'r'), rows));
}

}  // namespace limen
