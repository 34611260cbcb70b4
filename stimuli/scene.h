#pragma once

#include <string>
#include <variant>
#include <vector>

#include "stimuli/geometry.h"
#include "stimuli/units.h"

namespace limen {

/// With (x, y) from the centre, θ the orientation of the stripes and u = −x sin θ + y cos θ:
///
///     L = background · (1 + contrast · exp(−(x² + y²) / 2σ²) · cos(2π(f·u − drift·t) + phase))
///
/// so the stripes drift towards θ + 90°. Gabors that overlap add in linear light.
struct Gabor {
  /// The envelope is cut here, at 0.03% of its peak.
  static constexpr double reach_in_sds = 4;
  /// How many patches, itself included, one patch may overlap.
  static constexpr int most_overlapping = 16;

  Point centre;
  Angle orientation;
  CyclesPerDegree frequency;
  Degrees envelope_sd;
  Contrast contrast;
  Hertz drift;
  Angle phase;

  [[nodiscard]] Degrees reach() const { return reach_in_sds * envelope_sd; }
  bool operator==(const Gabor&) const = default;
};

/// A fixation mark whose arms can be lit one by one.
struct Cross {
  static constexpr int most_arms = 12;

  struct Arm {
    Angle direction;
    Luminance luminance;
    bool operator==(const Arm&) const = default;
  };

  Point centre;
  Degrees arm_length, line_width;
  std::vector<Arm> arms;
  bool operator==(const Cross&) const = default;
};

struct Text {
  enum class Align { left, centre };

  /// UTF-8. Lines break at '\n', and at spaces to stay within `wrap`.
  std::string words;
  /// The middle of the whole block.
  Point centre;
  /// The font's em.
  Degrees size;
  Degrees wrap;
  Luminance luminance;
  Align align = Align::centre;
  bool operator==(const Text&) const = default;
};

/// Discs on straight paths, which may all turn at one moment. A disc shows only where it is
/// brighter than what was there.
struct Dots {
  /// In pixels. Some drivers draw no larger point.
  static constexpr double widest = 60;

  struct Dot {
    /// Where it is at `turn_time`, from the centre.
    Offset turning_point;
    Angle direction, turn;
    Luminance luminance;
    bool operator==(const Dot&) const = default;
  };

  Point centre;
  Degrees diameter;
  DegreesPerSecond speed;
  Seconds turn_time{};
  std::vector<Dot> dots;

  [[nodiscard]] Offset offset_of(const Dot& dot, Seconds time) const;
  bool operator==(const Dots&) const = default;
};

/// An even rectangle, with its edges between pixels.
struct Patch {
  Point centre;
  Degrees width, height;
  Luminance luminance;
  /// Otherwise it has the nearest gray code.
  bool dithered = false;
  bool operator==(const Patch&) const = default;
};

using Item = std::variant<Gabor, Cross, Text, Dots, Patch>;

/// Everything on screen. The Gabors are drawn first, and then the other items in order.
struct Scene {
  Luminance background;
  std::vector<Item> items;
  bool operator==(const Scene&) const = default;
};

bool on_screen(const Gabor& gabor, const Geometry& geometry);
/// The greatest contrast that the scene's Gabors could sum to, at any phases.
Contrast peak_contrast(const Scene& scene);

}  // namespace limen
