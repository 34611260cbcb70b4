#include "paradigms/variation.h"

#include <fmt/core.h>

#include <algorithm>

#include "paradigms/input/quantities.h"

namespace limen {

std::shared_ptr<const Task> Variation::task(const Staircase& staircase, double level,
                                            double contrast) const {
  Setting edited = protocol_;
  Setting& driven = *edited.at_path(staircase.sets);
  driven = driven.with_text(fmt::format("{:.12g} {}", staircase.value_of(level),
                                        staircase.unit.value_or(unit_in(driven))));
  const std::shared_ptr<const Paradigm> paradigm = kind_.read(edited, rig_, style_);
  if (contrast > paradigm->ceiling() * (1 + 1e-6)) {
    driven.refuse(fmt::format("at {} the display cannot make a {} of {:.4g}", driven.text(),
                              kind_.level_name, contrast),
                  "Lower that, or narrow the staircase");
  }
  std::shared_ptr<const Task> found = paradigm->read_tasks(edited["blocks"][block_]).at(part_);
  for (const EpochLength& epoch : found->outline().timeline) {
    if (epoch.name != driven.key() || !epoch.rounded_from) continue;
    driven.refuse(driven.text() + " would be rounded, and the staircase misled",
                  "Give the staircase 'unit: frames', and whole numbers");
  }
  return found;
}

void Variation::check(const std::string& name, const Staircase& staircase, double contrast) const {
  const Setting& sets = protocol_["staircases"][name]["sets"];
  Setting copy = protocol_;
  const Setting* driven = copy.at_path(staircase.sets);
  const std::string top = staircase.sets.substr(0, staircase.sets.find_first_of(".["));
  if (driven == nullptr || !driven->is_text() ||
      std::ranges::count(kind_.protocol_keys, top) == 0) {
    sets.refuse(fmt::format("'{}' is not a numeric setting of the paradigm", sets.text()),
                "Give a path such as gabor.frequency or timing.attention.stimulus");
  }
  std::optional<Trial> first;
  bool varies = false;
  for (const double level : staircase.levels()) {
    try {
      const std::shared_ptr<const Task> varied = task(staircase, level, contrast);
      Random random({}, {}, Random::Use::stimulus);
      Trial trial{.values = varied->conditions(varied->outline().fewest_trials(), random).front(),
                  .refresh = rig_.refresh};
      varied->compose(trial, contrast, random);
      if (!first) first = trial;
      varies = varies || trial != *first;
    } catch (const InputError& error) {
      const std::string_view cause = error.what();
      sets.refuse(fmt::format("the staircase can reach level {:g}, which fails:\n  {}", level,
                              cause.substr(0, cause.size() - 1)),
                  "Change its levels, or its limits and steps");
    }
  }
  // Spacing, say, does nothing to a lone dot, so it is enough that the last condition is affected.
  if (!varies &&
      part_ + 1 ==
          kind_.read(protocol_, rig_, style_)->read_tasks(protocol_["blocks"][block_]).size())
    sets.refuse(fmt::format("this setting has no effect in the block '{}'", block_),
                "Name one that its task uses");
}

}  // namespace limen
