#pragma once

#include "paradigms/paradigm.h"
#include "paradigms/staircase.h"

namespace limen {

/// A block's task with one numeric setting of the protocol changed. The paradigm is read afresh
/// from the edited settings, so any paradigm's can be varied, and each value gets every usual
/// check.
class Variation {
 public:
  Variation(Setting protocol, std::string block, std::size_t part, const ParadigmKind& kind,
            Rig rig, PageStyle style)
      : protocol_(std::move(protocol)),
        block_(std::move(block)),
        part_(part),
        kind_(kind),
        rig_(std::move(rig)),
        style_(style) {}

  /// `contrast` is the block's own level, which must stay within the ceiling.
  [[nodiscard]] std::shared_ptr<const Task> task(const Staircase& staircase, double level,
                                                 double contrast) const;
  /// Refuses a staircase that reaches a value which the rig cannot show, or that alters no trial.
  void check(const std::string& name, const Staircase& staircase, double contrast) const;

 private:
  Setting protocol_;
  std::string block_;
  /// Which of the block's tasks.
  std::size_t part_;
  const ParadigmKind& kind_;
  Rig rig_;
  PageStyle style_;
};

}  // namespace limen
