#pragma once

#include <array>
#include <optional>

#include "stimuli/render/prepared.h"
#include "stimuli/render/quads.h"

namespace limen {

/// The patterns that are seen through an aperture.
class PatternPainter {
 public:
  explicit PatternPainter(const Surface& surface);

  /// Makes and uploads the noise of these scenes, and forgets all other noise.
  void prepare(std::span<const Scene* const> scenes);
  Stroke stroke(const Gabor& gabor, const Pass& pass);
  Stroke stroke(const Grating& grating, const Pass& pass);
  Stroke stroke(const Noise& noise, const Pass& pass);

 private:
  /// One for each `Aperture::Shape`: a software renderer pays for both sides of a branch.
  using Programs = std::array<Program, 3>;

  static bool same_values(const Noise& a, const Noise& b);
  Stroke through(const Aperture& aperture, Point centre, Programs& programs) const;
  Stroke stroke_at(const Grating& grating, Seconds time, Luminance background);

  const Surface* surface_;
  Programs gratings_, white_noise_, filtered_noise_;
  Prepared<Noise, GlObject, same_values> values_;
};

}  // namespace limen
