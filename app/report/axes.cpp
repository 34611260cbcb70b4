#include "app/report/axes.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "analysis/inference/density.h"

namespace limen {
namespace {

bool starts_character(char byte) { return (byte & 0xC0) != 0x80; }
constexpr double letter_width = 0.58;

/// At multiples of 1, 2 or 5 times a power of ten.
std::vector<double> round_values(const Chart::Axis& axis) {
  std::vector<double> ticks;
  if (const double decades = std::log10(axis.high / axis.low); axis.logarithmic && decades > 0.9) {
    for (auto power = static_cast<int>(std::floor(std::log10(axis.low)));
         std::pow(10, power) <= axis.high; power += 1 + static_cast<int>(decades / 7)) {
      for (const double factor : {1, 2, 5}) {
        if (factor == 1 || decades < 2.5) ticks.push_back(factor * std::pow(10, power));
      }
    }
  } else {
    const double rough = (axis.high - axis.low) / 6.5;
    const double power = std::pow(10, std::floor(std::log10(rough)));
    const double step = power * (rough > 5 * power ? 10 : rough > 2 * power ? 5 : 2);
    for (int index = 0; index < 10; ++index)
      ticks.push_back((std::floor(axis.low / step) + index) * step + 0.0);
  }
  std::erase_if(ticks,
                [&](double tick) { return !(std::abs(share_along(axis, tick) - 0.5) <= 0.5); });
  return ticks;
}

void widen(Interval& range, const Chart::Axis& axis, double value) {
  if (std::isfinite(value) && (value > 0 || !axis.logarithmic))
    range = {std::min(range.low, value), std::max(range.high, value)};
}

void settle(Chart::Axis& axis, Interval range) {
  if (!axis.names.empty()) range = {-0.4, static_cast<double>(axis.names.size()) - 0.6};
  if (range.low > range.high) range = {axis.logarithmic ? 1.0 : 0.0, axis.logarithmic ? 10.0 : 1.0};
  if (const double middle = range.low; range.high - middle <= 1e-9 * (1 + std::abs(middle)))
    range = axis.logarithmic ? Interval{middle / 2, 2 * middle} : Interval{middle - 1, middle + 1};
  if (axis.low != axis.high) return;
  axis.low = range.low;
  axis.high = range.high;
}

}  // namespace

void Chart::add_reference(double level) {
  series.insert(series.begin(), {"",
                                 Series::Kind::dashed,
                                 Series::gray,
                                 {{-1e300, exactly(level)}, {1e300, exactly(level)}}});
}

void settle_ranges(Plate& plate) {
  std::map<std::pair<char, std::string>, Interval> ranges;
  const auto range_of = [&](char which, const Chart::Axis& axis) -> Interval& {
    return ranges.try_emplace({which, axis.label}, Interval{HUGE_VAL, -HUGE_VAL}).first->second;
  };
  for (const Chart& chart : plate.charts) {
    for (const Chart::Series& series : chart.series) {
      for (const Chart::Point& point : series.points) {
        if (std::abs(point.x) < 1e300) widen(range_of('x', chart.x), chart.x, point.x);
        for (const double y : {point.y.low, point.y.median, point.y.high})
          widen(range_of('y', chart.y), chart.y, y);
      }
    }
  }
  for (Chart& chart : plate.charts) {
    settle(chart.x, range_of('x', chart.x));
    settle(chart.y, range_of('y', chart.y));
  }
}

double share_along(const Chart::Axis& axis, double value) {
  const auto warped = [&](double x) {
    return axis.logarithmic ? std::log(std::max(x, 1e-300)) : x;
  };
  return 0.04 + 0.92 * (warped(value) - warped(axis.low)) / (warped(axis.high) - warped(axis.low));
}

std::vector<std::pair<double, std::string>> ticks_of(const Chart::Axis& axis, double length) {
  std::vector<std::pair<double, std::string>> ticks;
  if (axis.names.empty()) {
    for (const double value : round_values(axis)) {
      if (!axis.counts || std::abs(std::remainder(value, 1)) < 1e-9)
        ticks.emplace_back(value, fmt::format("{:g}", value));
    }
    return ticks;
  }
  constexpr std::size_t most_names = 12;
  const std::size_t step = (axis.names.size() - 1) / most_names + 1;
  const double room = length * static_cast<double>(step) / static_cast<double>(axis.names.size());
  for (std::size_t index = 0; index < axis.names.size(); index += step)
    ticks.emplace_back(index, shortened(axis.names[index], room, 11));
  return ticks;
}

double text_width(const std::string& text, double size) {
  return letter_width * size * static_cast<double>(std::ranges::count_if(text, starts_character));
}

std::string shortened(const std::string& text, double width, double size) {
  if (text_width(text, size) <= width) return text;
  std::string start;
  for (const char byte : text) {
    if (starts_character(byte) && text_width(start + "..", size) > width) break;
    start += byte;
  }
  return start + "…";
}

}  // namespace limen
