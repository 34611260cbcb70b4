#include "app/study/rig_warnings.h"

#include <fmt/format.h>

#include <set>

namespace limen {

std::optional<std::string> calibration_age_warning(const Rig& rig, Date now) {
  constexpr std::chrono::days oldest{90};
  if (!rig.calibration || !rig.calibration->date) return std::nullopt;
  const auto age = std::chrono::sys_days(now) - std::chrono::sys_days(*rig.calibration->date);
  if (age <= oldest) return std::nullopt;
  return fmt::format(
      "The calibration is {} days old, and monitors dim as they age. Run 'limen rig calibrate' "
      "again.",
      age.count());
}

std::vector<std::string> rig_warnings(const Rig& rig, const Protocol& protocol, Date now) {
  std::vector<std::string> warnings;
  if (const auto age = calibration_age_warning(rig, now)) warnings.push_back(*age);
  const Equipment& equipment = rig.equipment;
  if (!equipment.serial_markers && !equipment.photodiode) return warnings;
  std::set<std::string> epochs{"end"};
  for (const Session& session : protocol.sessions) {
    for (const Block& block : session.blocks) {
      for (const EpochLength& epoch : block.task->outline().timeline) epochs.insert(epoch.name);
    }
  }
  const auto warn_of = [&](const std::string& epoch, std::string_view loss) {
    if (epochs.contains(epoch)) return;
    warnings.push_back(fmt::format("{} has no epoch '{}', so {}. It has: {}.", protocol.name, epoch,
                                   loss, fmt::join(epochs, ", ")));
  };
  if (equipment.serial_markers) {
    for (const auto& [epoch, code] : equipment.serial_markers->codes)
      warn_of(epoch, fmt::format("marker {} is never sent", code));
  }
  if (equipment.photodiode && equipment.photodiode->epochs != Photodiode().epochs) {
    for (const std::string& epoch : equipment.photodiode->epochs)
      warn_of(epoch, "the photodiode patch does not light for it");
  }
  return warnings;
}

}  // namespace limen
