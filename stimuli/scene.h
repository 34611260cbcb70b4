#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "stimuli/geometry.h"
#include "stimuli/patterns.h"
#include "stimuli/units.h"

namespace limen {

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

/// A disc, a ring or a bar, which hides what is under it. Its edges are antialiased in linear
/// light.
struct Shape {
  enum class Outline { disc, rectangle };

  Point centre;
  Outline outline = Outline::disc;
  /// A disc's diameter is its length. The length lies along `orientation`.
  Degrees length, width;
  /// The diameter of a ring's hole.
  Degrees hole;
  Angle orientation;
  Luminance luminance;
  bool operator==(const Shape&) const = default;
};

/// Random-dot motion within a circle, evenly dense at all times. Each dot's place is a function of
/// the seed and the frame. Dots are discs, lighter or darker than the background.
struct DotField {
  static constexpr int most_dots = 100'000;
  /// What the dots that carry no signal do: keep a random direction each, or jump on every frame.
  enum class Others { random_direction, random_position };

  Point centre;
  /// Of the circle that the dots' centres stay within.
  Degrees diameter;
  Degrees dot_size;
  int count = 0;
  Luminance luminance;
  Angle direction;
  DegreesPerSecond speed;
  /// The share of the dots that move in `direction`.
  double coherence = 0;
  /// After this a dot starts afresh somewhere else, and with 0 never. Their ages are staggered.
  Frames lifetime;
  Others others = Others::random_direction;
  std::uint64_t seed = 0;
  /// How long it had been on screen when its scene began.
  Frames age;
  bool operator==(const DotField&) const = default;
};

using Item =
    std::variant<Gabor, Cross, Text, Dots, Patch, Grating, Noise, Picture, Shape, DotField>;

/// A sine wave that starts with its scene's first frame, and ends within the trial or after it.
struct Tone {
  static constexpr int samples_per_second = 48'000;

  Hertz frequency;
  Seconds duration{};
  /// Its peak, as a share of the most that the sound card gives. Tones that overlap add.
  double amplitude = 0;
  /// A raised cosine at each end, within the duration.
  Seconds ramp{};
  bool left = true, right = true;
  bool operator==(const Tone&) const = default;
};

/// The values that one of an item's numbers takes in turn. The last one stays.
struct Course {
  /// What picks the value: the frame of the scene, or where the observer has set the dial.
  enum class Follows { frame, dial };

  std::size_t item = 0;
  /// As `numbers_of` calls it.
  std::string number;
  Follows follows = Follows::frame;
  std::vector<double> values;
  bool operator==(const Course&) const = default;
};

/// All that is seen and heard. Patterns are drawn first, and then the other items in order.
struct Scene {
  Luminance background;
  std::vector<Item> items;
  std::vector<Tone> tones;
  /// The renderer draws items as they stand: `follow_courses` comes first.
  std::vector<Course> courses;
  bool operator==(const Scene&) const = default;
};

/// Each real number of an item, by the name that it is stored under.
std::vector<std::pair<std::string_view, double>> numbers_of(const Item& item);
/// Sets each number that has a course. It does not allocate.
void follow_courses(Scene& scene, Frames frame, std::size_t dial);

bool on_screen(const Gabor& gabor, const Geometry& geometry);
/// The greatest contrast that the scene's Gabors could sum to, at any phases.
Contrast peak_contrast(const Scene& scene);

}  // namespace limen
