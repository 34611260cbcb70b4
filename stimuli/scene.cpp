#include "stimuli/scene.h"

#include <algorithm>
#include <cmath>

#include "stimuli/fields.h"

namespace limen {
namespace {

double distance(Offset a, Offset b) { return std::hypot((a.x - b.x).value, (a.y - b.y).value); }

/// Climbs the summed envelopes from `at` by mean shift, and gives the height reached.
double climb(const std::vector<Gabor>& gabors, Offset at) {
  constexpr int steps = 100;
  double highest = 0;
  for (int step = 0; step < steps; ++step) {
    double height = 0;
    double total_pull = 0;
    Offset pulled;
    for (const Gabor& gabor : gabors) {
      const Offset centre = offset_from(gabor.centre);
      const double sds = distance(at, centre) / gabor.envelope_sd.value;
      if (sds > Gabor::reach_in_sds) continue;
      const double envelope = gabor.contrast.value * std::exp(-sds * sds / 2);
      const double pull = envelope / std::pow(gabor.envelope_sd.value, 2);
      height += envelope;
      total_pull += pull;
      pulled = {pulled.x + pull * centre.x, pulled.y + pull * centre.y};
    }
    if (height <= highest) break;
    highest = height;
    at = {(1 / total_pull) * pulled.x, (1 / total_pull) * pulled.y};
  }
  return highest;
}

}  // namespace

Offset Dots::offset_of(const Dot& dot, Seconds time) const {
  const double direction =
      radians_from(time > turn_time ? dot.direction + dot.turn : dot.direction);
  const Degrees travel{speed.value * (time - turn_time).count()};
  return {dot.turning_point.x + std::cos(direction) * travel,
          dot.turning_point.y + std::sin(direction) * travel};
}

std::vector<std::pair<std::string_view, double>> numbers_of(const Item& item) {
  std::vector<std::pair<std::string_view, double>> numbers;
  Item copy = item;
  fields(copy, [&]<class Field>(const char* name, const Field& field) {
    if constexpr (std::is_same_v<Field, double>) numbers.emplace_back(name, field);
  });
  return numbers;
}

void follow_courses(Scene& scene, Frames frame, std::size_t dial) {
  for (const Course& course : scene.courses) {
    const std::size_t at = course.follows == Course::Follows::dial ? dial : frame.value;
    fields(scene.items.at(course.item), [&]<class Field>(const char* name, Field& field) {
      if constexpr (std::is_same_v<Field, double>) {
        if (course.number == name) field = course.values.at(std::min(at, course.values.size() - 1));
      }
    });
  }
}

bool on_screen(const Gabor& gabor, const Geometry& geometry) {
  const Offset centre = offset_from(gabor.centre);
  const Offset half = half_size(geometry);
  return std::abs(centre.x.value) <= (half.x - gabor.reach()).value &&
         std::abs(centre.y.value) <= (half.y - gabor.reach()).value;
}

Contrast peak_contrast(const Scene& scene) {
  std::vector<Gabor> gabors;
  for (const Item& item : scene.items) {
    if (const auto* gabor = std::get_if<Gabor>(&item)) gabors.push_back(*gabor);
  }
  // A ring of patches can peak in its middle, where no climb from a centre leads.
  Offset middle;
  double peak = 0;
  for (const Gabor& gabor : gabors) {
    const Offset centre = offset_from(gabor.centre);
    const double share = 1 / static_cast<double>(gabors.size());
    middle = {middle.x + share * centre.x, middle.y + share * centre.y};
    peak = std::max(peak, climb(gabors, centre));
  }
  return {std::max(peak, climb(gabors, middle))};
}

}  // namespace limen
