#pragma once

#include <optional>
#include <string>

#include "app/session/trial_loop.h"
#include "paradigms/protocol.h"

namespace limen {

/// Text screens. Each goes through the trial loop as a trial that is not stored, and gives back
/// whatever interrupted it.
class Screens {
 public:
  Screens(const Protocol& protocol, TrialLoop& loop, Hertz refresh)
      : protocol_(protocol), loop_(loop), refresh_(refresh) {}

  std::optional<Interruption> until_space(const Scene& scene);
  std::optional<Interruption> hold(const Scene& scene, Seconds duration);

  [[nodiscard]] Scene block_start(const Place& place, const Block& block) const;
  [[nodiscard]] Scene resting(int seconds_left) const;
  /// `trial` counts within the block.
  [[nodiscard]] Scene rested(const Place& place, int trial) const;
  [[nodiscard]] Scene paused(const std::string& cause) const;
  [[nodiscard]] Scene cannot_save(const std::string& cause) const;
  [[nodiscard]] Scene finished() const;

 private:
  const Protocol& protocol_;
  TrialLoop& loop_;
  Hertz refresh_;
};

}  // namespace limen
