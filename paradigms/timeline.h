#pragma once

#include <optional>
#include <set>
#include <string>

#include "paradigms/input/setting.h"
#include "paradigms/rig.h"

namespace limen {

struct EpochLength {
  std::string name;
  /// None for the epoch that waits for a key.
  std::optional<Frames> frames;
  /// What the protocol asked for, where that was rounded.
  std::optional<Seconds> rounded_from;
  /// Where trials differ, `frames` is the shortest and this the longest. Of a wait, its limit.
  std::optional<Frames> longest;
};

/// Turns a protocol's durations into whole frames.
class FrameCounter {
 public:
  /// `timed` are the epochs that the protocol may list under `may_round`.
  FrameCounter(const Setting& protocol, const Rig& rig, const Names& timed);

  /// Of these epochs, the one named "response" waits for a key. One that lasts 0 ms is dropped,
  /// unless it is the `stimulus`.
  [[nodiscard]] std::vector<EpochLength> read(const Setting& durations, const Names& epochs,
                                              std::string_view stimulus) const;

  [[nodiscard]] bool may_round(const std::string& epoch) const {
    return may_round_.contains(epoch);
  }
  /// `frames` need not be whole yet. `what` is how to call that length in a refusal.
  [[nodiscard]] EpochLength count(const std::string& epoch, double frames, const Setting& duration,
                                  const std::string& what) const;

 private:
  /// The setting's key names the epoch.
  [[nodiscard]] EpochLength read(const Setting& duration) const;

  Hertz nominal_refresh_;
  /// The epochs that may take the nearest whole number of frames.
  std::set<std::string> may_round_;
};

}  // namespace limen
