#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "app/commands/commands.h"
#include "app/commands/output.h"
#include "app/commands/setup.h"
#include "app/study/rig_warnings.h"

namespace limen {
namespace {

double milliseconds(Frames frames, const Rig& rig) {
  return 1000 * seconds_from(frames, rig.refresh).count();
}

std::vector<Task::Outline> tasks_of(const Protocol& protocol) {
  std::vector<Task::Outline> tasks;
  for (const Session& session : protocol.sessions) {
    for (const Block& block : session.blocks) {
      Task::Outline task = block.task->outline();
      if (std::ranges::count(tasks, task.name, &Task::Outline::name) == 0)
        tasks.push_back(std::move(task));
    }
  }
  return tasks;
}

double minutes(const Session& session, const Protocol& protocol, const Rig& rig) {
  return protocol.time_left(session, rig.refresh).count() / 60;
}

std::vector<std::pair<std::string, int>> condition_counts(const Block& block) {
  std::vector<std::pair<std::string, int>> counts;
  for (const Factor& factor : block.task->outline().factors) {
    for (const Factor::Condition& condition : factor.conditions) {
      counts.emplace_back(condition.name, factor.share(condition, block.trials));
    }
  }
  return counts;
}

std::size_t dropped_levels(const Staircase& staircase) {
  const auto* written = std::get_if<QuestPlan>(&staircase.written.method);
  return written != nullptr ? written->grid.levels.size() -
                                  std::get<QuestPlan>(staircase.plan.method).grid.levels.size()
                            : 0;
}

bool is_used(const std::string& name, const Protocol& protocol) {
  const auto uses = [&](const Block& block) {
    return block.staircases() != nullptr &&
           std::ranges::count(block.staircases()->staircases, name) > 0;
  };
  return std::ranges::any_of(protocol.sessions, [&](const Session& session) {
    return std::ranges::any_of(session.blocks, uses);
  });
}

Json as_json(const Protocol& protocol, const Rig& rig) {
  Json json{{"protocol", protocol.name},
            {"rig", rig.source.name},
            {"refresh_hz", rig.refresh.value},
            {"gamma", rig.gamma_source()},
            {"background", protocol.style.background.value},
            {"ceiling", protocol.paradigm->ceiling()},
            {"staircases", Json::array()}};
  for (const auto& [name, staircase] : protocol.staircases) {
    const std::vector<double> levels = staircase.levels();
    json["staircases"].push_back({{"name", name},
                                  {"method", describe(staircase.plan)},
                                  {"from", staircase.value_of(levels.front())},
                                  {"to", staircase.value_of(levels.back())},
                                  {"dropped_levels", dropped_levels(staircase)}});
  }
  for (const Task::Outline& task : tasks_of(protocol)) {
    Json epochs;
    for (const EpochLength& epoch : task.timeline) {
      epochs.push_back({{"name", epoch.name},
                        {"frames", epoch.frames ? Json(epoch.frames->value) : Json()},
                        {"ms", epoch.frames ? Json(milliseconds(*epoch.frames, rig)) : Json()},
                        {"rounded", epoch.rounded_from.has_value()}});
    }
    json["tasks"].push_back({{"name", task.name}, {"epochs", epochs}});
  }
  for (const Session& session : protocol.sessions) {
    Json blocks;
    for (const Block& block : session.blocks) {
      Json entry{{"name", block.name},
                 {"task", block.task->outline().name},
                 {"trials", block.trials},
                 {protocol.kind->level_name, describe(block)}};
      for (const auto& [condition, count] : condition_counts(block))
        entry["conditions"][condition] = count;
      for (const auto& [name, share] : block.task->outline().shares) entry["shares"][name] = share;
      if (block.parts > 1) entry["shuffled"] = true;
      blocks.push_back(entry);
    }
    json["sessions"].push_back({{"trials", session.trials()},
                                {"minutes", minutes(session, protocol, rig)},
                                {"blocks", blocks}});
  }
  return json;
}

void print_display(const Protocol& protocol, const Rig& rig) {
  const Geometry& screen = rig.geometry;
  std::vector<std::vector<std::string>> rows{
      {"screen",
       fmt::format("{:g} x {:.4g} cm at {:g} cm, {} x {} pixels, {:.1f} pixels/deg, {:g} Hz",
                   screen.width.value, screen.height.value, screen.distance.value, screen.columns,
                   screen.rows, pixels_per_degree(screen).x, rig.refresh.value)},
      {"luminance", fmt::format("{:g} to {:g} cd/m2, gamma {}", rig.gamma.black().value,
                                rig.gamma.white().value, rig.gamma_source())},
      {"background", fmt::format("{:.2f} cd/m2 (gray {})", protocol.style.background.value,
                                 rig.gamma.nearest_code(protocol.style.background))}};
  if (!protocol.kind->level_is_condition) {
    rows.push_back(
        {"ceiling", fmt::format("{} {:.3f}", protocol.kind->level_name,
                                std::floor(1000 * protocol.paradigm->ceiling()) / 1000)});
  }
  for (const auto& [name, staircase] : protocol.staircases) {
    const std::vector<double> levels = staircase.levels();
    const std::size_t dropped = dropped_levels(staircase);
    rows.push_back({"staircase",
                    fmt::format("'{}' sets {} from {:.3g} to {:.3g}: {}{}", name,
                                staircase.sets.empty() ? protocol.kind->level_name : staircase.sets,
                                staircase.value_of(levels.front()),
                                staircase.value_of(levels.back()), describe(staircase.plan),
                                !is_used(name, protocol) ? "; no block uses it"
                                : dropped > 0 ? fmt::format("; {} dropped as above the ceiling",
                                                            counted(dropped, "level"))
                                              : "")});
  }
  fmt::print("{} can run on {}.\n{}", protocol.name, rig.source.name, table("ll", rows));
}

void print_timeline(const Task::Outline& task, const Rig& rig) {
  std::vector<std::vector<std::string>> rows{{"epoch", "frames", "ms"}};
  for (const EpochLength& epoch : task.timeline) {
    if (!epoch.frames) {
      rows.push_back({epoch.name, "", "", "until a key"});
      continue;
    }
    rows.push_back({epoch.name, std::to_string(epoch.frames->value),
                    fmt::to_string(std::round(10 * milliseconds(*epoch.frames, rig)) / 10),
                    epoch.rounded_from
                        ? fmt::format("rounded from {:g} ms", 1000 * epoch.rounded_from->count())
                        : ""});
  }
  fmt::print("\nEach {} trial\n{}", task.name, table("lrrl", rows));
}

std::string conditions_text(const Block& block) {
  constexpr std::size_t most_listed = 6;
  const auto counts = condition_counts(block);
  std::vector<std::string> parts;
  parts.reserve(counts.size());
  for (const auto& [condition, count] : counts)
    parts.push_back(counts.size() > 1 ? fmt::format("{} {}", count, condition) : condition);
  if (parts.size() > most_listed) parts = {counted(parts.size(), "condition")};
  for (const auto& [name, share] : block.task->outline().shares) {
    if (share == 0) continue;
    parts.push_back(
        fmt::format("{}{:.1f}% ", block.staircases() != nullptr ? "up to " : "", 100 * share) +
        name);
    std::ranges::replace(parts.back(), '_', ' ');
  }
  return fmt::to_string(fmt::join(parts, ", "));
}

std::string session_text(const Session& session, const Protocol& protocol, const Rig& rig) {
  std::vector<std::vector<std::string>> rows{
      {"block", "task", "trials", std::string(protocol.kind->level_name)}};
  std::string shuffles;
  for (const Block& block : session.blocks) {
    if (block.parts > 1 && block.part == 0)
      shuffles +=
          fmt::format("  The {} {} blocks come in a shuffled order.\n", block.parts, block.name);
    rows.push_back({block.name, block.task->outline().name, std::to_string(block.trials),
                    describe(block), conditions_text(block)});
  }
  return fmt::format("{}, about {:.0f} min\n{}{}", counted(session.trials(), "trial"),
                     std::max(1.0, minutes(session, protocol, rig)), table("llrll", rows),
                     shuffles);
}

void print_sessions(const Protocol& protocol, const Rig& rig) {
  std::vector<std::string> texts;
  int trials = 0;
  double total_minutes = 0;
  for (const Session& session : protocol.sessions) {
    texts.push_back(session_text(session, protocol, rig));
    trials += session.trials();
    total_minutes += minutes(session, protocol, rig);
  }
  for (std::size_t first = 0, end = 0; first < texts.size(); first = end) {
    while (end < texts.size() && texts[end] == texts[first]) ++end;
    fmt::print("\n{}: {}",
               end == first + 1 ? fmt::format("Session {}", end)
                                : fmt::format("Sessions {} to {}, each", first + 1, end),
               texts[first]);
  }
  fmt::print(
      "\nIn all: {}, {}, about {:.0f} min, at {:g} s an answer and {:g} s a page of "
      "instructions.\n",
      counted(texts.size(), "session"), counted(trials, "trial"), std::max(1.0, total_minutes),
      time_to_answer.count(), time_to_read.count());
}

}  // namespace

void check(const ProtocolOptions& options) {
  const Rig rig = choose_rig(options, false);
  const Protocol protocol = parse_protocol(find_protocol(options.protocol), rig);
  if (options.json) {
    print_json(as_json(protocol, rig));
  } else {
    print_display(protocol, rig);
    for (const Task::Outline& task : tasks_of(protocol)) print_timeline(task, rig);
    print_sessions(protocol, rig);
  }
  print_warnings(rig_warnings(rig, protocol, today()));
}

}  // namespace limen
