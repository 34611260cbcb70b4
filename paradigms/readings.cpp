#include "paradigms/readings.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "paradigms/input/quantities.h"
#include "paradigms/input/table.h"

namespace limen {
namespace {

using Reading = GammaCurve::Reading;
constexpr int top_level = GammaCurve::top_level;
// As shares of white: what a meter wanders by in the dark, and where a dim monitor's toe ends.
constexpr double dark_noise = 0.0005;
constexpr double toe = 0.02;
// Over fewer levels than this, a meter's last digit may hide the rise.
constexpr int shortest_plateau = 4;

class Checker {
 public:
  Checker(Readings readings, std::string source, const std::vector<int>& lines)
      : readings_(std::move(readings)), source_(std::move(source)) {
    for (std::size_t index = 0; index < readings_.size(); ++index) {
      const int level = readings_[index].level;
      const bool repeated = lines_.contains(level);
      lines_[level] = lines.empty() ? 0 : lines[index];
      if (repeated)
        refuse(level, fmt::format("level {} is repeated", level), "Keep one reading, or the mean");
    }
    std::ranges::sort(readings_, {}, &Reading::level);
  }

  Readings checked() {
    require_cover();
    require_rise();
    require_no_plateau();
    return readings_;
  }

 private:
  [[noreturn]] void refuse(int level, const std::string& problem, std::string_view remedy) const {
    throw InputError({source_, lines_.at(level)}, problem, remedy);
  }

  void require_cover() const {
    const auto too_few = [&](const std::string& what) {
      return InputError({source_}, "the readings are too few: " + what,
                        fmt::format("Measure from level 0 to {}, in steps of {} or less", top_level,
                                    widest_level_gap));
    };
    for (const int end : {0, top_level}) {
      if (!lines_.contains(end)) throw too_few(fmt::format("level {} is missing", end));
    }
    const auto gap = std::ranges::adjacent_find(readings_, [](const auto& a, const auto& b) {
      return b.level - a.level > widest_level_gap;
    });
    if (gap != readings_.end())
      throw too_few(
          fmt::format("there is none between levels {} and {}", gap[0].level, gap[1].level));
  }

  void require_rise() {
    const Luminance noise =
        dark_noise * std::ranges::max(readings_, {}, &Reading::luminance).luminance;
    Reading highest;
    for (Reading& reading : readings_) {
      if (reading.luminance.value < -noise.value)
        refuse(reading.level, fmt::format("level {} has a negative luminance", reading.level),
               "Measure it again");
      if (reading.luminance < highest.luminance - noise) {
        refuse(reading.level,
               fmt::format("luminance falls from {:g} cd/m2 at level {} to {:g} at level {}",
                           highest.luminance.value, highest.level, reading.luminance.value,
                           reading.level),
               "Measure both again, in the dark and with the monitor warm");
      }
      reading.luminance = std::max(highest.luminance, reading.luminance);
      highest = reading;
    }
  }

  void require_no_plateau() const {
    const Luminance black = readings_.front().luminance;
    const Luminance white = readings_.back().luminance;
    if (white <= 2 * black) {
      throw InputError(
          {source_}, fmt::format("white reads {:g} cd/m2 and black {:g}", white.value, black.value),
          "Check that the meter faces the patch, and darken the room");
    }
    for (auto start = readings_.begin(); start != readings_.end(); ++start) {
      const auto last = std::prev(std::find_if(start, readings_.end(), [&](const Reading& later) {
        return later.luminance > start->luminance + dark_noise * white;
      }));
      if (last->level - start->level < shortest_plateau || start->luminance - black < toe * white)
        continue;
      if (last->level == top_level) {
        refuse(start->level,
               fmt::format("luminance saturates at {:g} cd/m2 from level {} up", white.value,
                           start->level),
               "Turn the monitor's contrast down, check the meter's range, and measure again");
      }
      refuse(last->level,
             fmt::format("levels {} and {} both read {:g} cd/m2", start->level, last->level,
                         start->luminance.value),
             "Measure both again");
    }
  }

  Readings readings_;
  std::string source_;
  /// By level.
  std::map<int, int> lines_;
};

}  // namespace

Readings checked(Readings readings, const std::string& source, const std::vector<int>& lines) {
  return Checker(std::move(readings), source, lines).checked();
}

Readings read_readings(const std::filesystem::path& path) {
  const Table table = Table::read(path, {{"level", "luminance"}});
  const std::size_t level = table.column("level");
  const std::size_t luminance = table.column("luminance");
  Readings readings;
  std::vector<int> lines;
  table.for_each_row([&](const Table::Row& row) {
    const double gray = row.number(level);
    if (gray != std::floor(gray) || gray < 0 || gray > top_level)
      row.refuse(level, row.text(level) + " is not a gray level", "Give a whole number, 0 to 255");
    readings.push_back({static_cast<int>(gray), {row.number(luminance)}});
    lines.push_back(row.line());
  });
  return checked(readings, path.string(), lines);
}

Readings read_readings(const Setting& setting) {
  Readings readings;
  std::vector<int> lines;
  for (const Setting& entry : setting.entries()) {
    readings.push_back({entry.with_text(entry.key()).integer(0, top_level), read_luminance(entry)});
    lines.push_back(entry.where().line);
  }
  return checked(readings, setting.where().source, lines);
}

Misfit worst_left_out(const Readings& readings) {
  const Luminance range = readings.back().luminance - readings.front().luminance;
  Misfit worst;
  for (std::ptrdiff_t index = 1; index + 1 < std::ssize(readings); ++index) {
    Readings others = readings;
    others.erase(others.begin() + index);
    const auto [level, luminance] = readings[index];
    const double error =
        std::abs((GammaCurve::through(others).table()[level] - luminance).value) / range.value;
    if (error >= worst.error) worst = {level, error};
  }
  return worst;
}

}  // namespace limen
