#include "paradigms/blocks.h"

#include <fmt/core.h>

#include <cmath>
#include <set>

#include "paradigms/input/quantities.h"

namespace limen {
namespace {

constexpr int most_trials = 10'000;
constexpr std::size_t most_sessions = 1000;
constexpr std::size_t most_blocks = 200;

/// An entry under `blocks`. Where it gives no level, each session gives one.
struct BlockKind {
  std::string name;
  const Setting* setting;
  Block block;
  int practice_trials = 0;
  bool introduced = false;
};

class SessionReader {
 public:
  SessionReader(const Setting& root, const Protocol& protocol, const Rig& rig)
      : root_(root), protocol_(protocol), rig_(rig), level_name_(protocol.kind->level_name) {
    for (const Setting& block : root["blocks"].entries()) kinds_.push_back(read_kind(block));
  }

  std::vector<Session> read() {
    std::vector<Session> sessions;
    for (const Setting& entry : root_["sessions"].items()) {
      entry.allow({"count", "blocks", level_name_});
      const Setting* count = entry.find("count");
      for (int left = count != nullptr ? count->integer(1, most_sessions) : 1; left > 0; --left) {
        sessions.push_back(read_session(entry));
      }
      if (sessions.size() > most_sessions || sessions.back().blocks.size() > most_blocks) {
        entry.refuse("the study is too long",
                     fmt::format("Keep to {} sessions of {} blocks", most_sessions, most_blocks));
      }
    }
    return sessions;
  }

 private:
  [[nodiscard]] static int read_trials(const Setting& setting, const Task& task) {
    const int trials = setting.integer(1, most_trials);
    for (const Factor& factor : task.outline().factors) {
      const int step = factor.total_weight();
      if (trials % step == 0) continue;
      const int below = std::max(step, trials / step * step);
      setting.refuse(
          fmt::format("{} cannot be split among the {} conditions in their proportions",
                      counted(trials, "trial"), factor.name),
          fmt::format("Use a multiple of {}, such as {} or {}", step, below, below + step));
    }
    return trials;
  }

  [[nodiscard]] Scene read_page(const Setting& page) const {
    if (page.is_map()) page.allow({"text", "figure"});
    const Setting* figure = page.is_map() ? page.find("figure") : nullptr;
    const std::optional<Scene> scene =
        protocol_.style.fit(read_words(page.is_map() ? page["text"] : page, protocol_.style),
                            figure != nullptr ? protocol_.paradigm->read_figure(*figure) : Figure{},
                            protocol_.messages.proceed);
    if (!scene) page.refuse("the page does not fit on the screen", "Split it, or drop its figure");
    return *scene;
  }

  [[nodiscard]] BlockKind read_kind(const Setting& setting) const {
    Names keys = protocol_.kind->block_keys;
    keys.insert(keys.end(),
                {"trials", level_name_, "vary", "practice", "instructions", "reminder"});
    setting.allow(keys);
    require_safe_name(setting.key(), "the block name", setting.where());
    if (setting.key() == practice_block) {
      setting.refuse("this name is kept for practice trials",
                     "Rename the block, or give another block 'practice: {trials: 36}'");
    }
    BlockKind kind{setting.key(), &setting, {.name = setting.key()}};
    Block& block = kind.block;
    block.task = protocol_.paradigm->read_task(setting);
    block.trials = read_trials(setting["trials"], *block.task);
    // A block that no session uses yet is checked all the same.
    if (const Setting* level = setting.find(level_name_)) block.level = read_level(*level, block);
    if (const Setting* vary = setting.find("vary")) {
      block.vary = read_staircases(*vary, block, true);
      block.variation =
          std::make_shared<Variation>(root_, setting.key(), *protocol_.kind, rig_, protocol_.style);
    }
    if (const Setting* practice = setting.find("practice")) {
      practice->allow({"trials", level_name_});
      kind.practice_trials = read_trials((*practice)["trials"], *block.task);
    }
    if (const Setting* pages = setting.find("instructions")) {
      for (const Setting& page : pages->one_or_more()) {
        block.instructions.push_back(read_page(page));
      }
    }
    if (const Setting* reminder = setting.find("reminder")) {
      block.reminder = read_words(*reminder, protocol_.style);
    }
    return kind;
  }

  [[nodiscard]] Level read_level(const Setting& setting, const Block& block) const {
    if (!setting.is_map()) {
      if (setting.word() != "screened") {
        return FixedLevel{read_fixed_level(setting, protocol_.paradigm->ceiling())};
      }
      if (root_.find("screening") == nullptr) {
        setting.refuse("the protocol has no screening", "Add 'screening', or give a number here");
      }
      return ScreenedLevel{};
    }
    return read_staircases(setting, block, false);
  }

  [[nodiscard]] StaircaseLevel read_staircases(const Setting& setting, const Block& block,
                                               bool on_other_settings) const {
    setting.allow({"staircase", "per", "order"});
    Names known;
    for (const auto& [name, staircase] : protocol_.staircases) known.push_back(name);
    StaircaseLevel level;
    for (const Setting& name : setting["staircase"].one_or_more()) {
      level.staircases.emplace_back(known[name.one_of(known)]);
      if (std::ranges::count(level.staircases, name.word()) > 1)
        name.refuse("it is listed twice", "Define a second staircase");
      if (protocol_.staircases.at(name.word()).sets.empty() != on_other_settings) continue;
      name.refuse(
          on_other_settings ? fmt::format("it sets the {}", level_name_) : "it sets something else",
          fmt::format("Name it under '{}'", on_other_settings ? level_name_ : "vary"));
    }
    if (const Setting* order = setting.find("order"))
      level.in_turn = order->one_of({"shuffled", "in turn"}) == 1;
    if (const Setting* per = setting.find("per")) {
      const Task::Outline outline = block.task->outline();
      if (outline.factors.empty()) {
        per->refuse(fmt::format("the {} task has no conditions", outline.name), "Remove 'per'");
      }
      level.per = per->pick(outline.factors);
    }
    return level;
  }

  [[nodiscard]] Block practice_for(const BlockKind& kind, const Block& block,
                                   const Setting& session) const {
    const Setting& setting = (*kind.setting)["practice"];
    Block practice = block;
    practice.name = practice_block;
    practice.trials = kind.practice_trials;
    practice.vary.reset();
    const Setting* level = setting.find(level_name_);
    if (level == nullptr && std::holds_alternative<StaircaseLevel>(block.level)) {
      level = session.find(level_name_);
    }
    if (level != nullptr) practice.level = read_level(*level, block);
    if (std::holds_alternative<StaircaseLevel>(practice.level)) {
      setting.refuse("practice never enters a staircase",
                     fmt::format("Give it a fixed '{}' of its own", level_name_));
    }
    return practice;
  }

  void check_variation(const BlockKind& kind, const Block& block) {
    if (!block.vary || !checked_.emplace(kind.name, describe(block.level)).second) return;
    if (std::holds_alternative<StaircaseLevel>(block.level)) {
      (*kind.setting)["vary"].refuse(
          fmt::format("a staircase sets this block's {} too", level_name_),
          "Vary one setting in a trial");
    }
    const auto* fixed = std::get_if<FixedLevel>(&block.level);
    for (const std::string& name : block.vary->staircases) {
      block.variation->check(name, protocol_.staircases.at(name),
                             fixed != nullptr ? fixed->value : protocol_.paradigm->ceiling());
    }
  }

  Session read_session(const Setting& entry) {
    Session session;
    bool level_used = false;
    for (const Setting& name : entry["blocks"].items()) {
      BlockKind& kind = kinds_[&name.pick(kinds_) - kinds_.data()];
      Block block = kind.block;
      level_used =
          level_used || kind.setting->find(level_name_) == nullptr ||
          (kind.practice_trials > 0 && std::holds_alternative<StaircaseLevel>(block.level));
      if (kind.setting->find(level_name_) == nullptr) {
        if (entry.find(level_name_) == nullptr) {
          kind.setting->refuse(fmt::format("'{}' is missing", level_name_),
                               "Give it here, or in each session that has this block");
        }
        block.level = read_level(entry[level_name_], block);
      }
      check_variation(kind, block);
      if (!kind.introduced && kind.practice_trials > 0) {
        session.blocks.push_back(practice_for(kind, block, entry));
        block.instructions.clear();
      }
      kind.introduced = true;
      kind.block.instructions.clear();
      session.blocks.push_back(block);
    }
    if (const Setting* level = entry.find(level_name_); level != nullptr && !level_used) {
      level->refuse("it would have no effect, as each of these blocks has its own",
                    "Remove it here, or from the blocks that should follow the session");
    }
    return session;
  }

  const Setting& root_;
  const Protocol& protocol_;
  const Rig& rig_;
  std::string_view level_name_;
  std::vector<BlockKind> kinds_;
  /// Each kind of block, at each level.
  std::set<std::pair<std::string, std::string>> checked_;
};

}  // namespace

int Factor::share(const Condition& condition, int trials) const {
  return trials / std::max(1, total_weight()) * condition.weight;
}

double read_fixed_level(const Setting& setting, double ceiling) {
  const double level = read_fraction(setting);
  require_positive(setting, level);
  if (level > ceiling) {
    setting.refuse(fmt::format("the display cannot make {} about this background", setting.text()),
                   fmt::format("Use {} or less", std::floor(ceiling * 1000) / 1000));
  }
  return level;
}

std::vector<Session> read_sessions(const Setting& root, const Protocol& protocol, const Rig& rig) {
  return SessionReader(root, protocol, rig).read();
}

}  // namespace limen
