#include "app/report/svg.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace limen {
namespace {

constexpr double left = 58;
constexpr double right = Panel::width - 18;
constexpr double top = 46;
constexpr double bottom = Panel::height - 48;

std::string escaped(std::string_view text) {
  std::string safe;
  for (const char letter : text) {
    // XML has no way at all to write most control characters.
    if (static_cast<unsigned char>(letter) < ' ') {
      safe += ' ';
    } else {
      safe += letter == '<' || letter == '>' || letter == '&' ? fmt::format("&#{};", int{letter})
                                                              : std::string(1, letter);
    }
  }
  return safe;
}

/// From 0 to 1, with a margin so that no point sits on the frame.
double share_along(const Panel::Axis& axis, double value) {
  const auto warped = [&](double x) { return axis.logarithmic ? std::log(x) : x; };
  return 0.04 + 0.92 * (warped(value) - warped(axis.low)) / (warped(axis.high) - warped(axis.low));
}

/// At multiples of 1, 2 or 5 times a power of ten.
std::vector<double> ticks_of(const Panel::Axis& axis) {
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

}  // namespace

Panel::Panel(const std::string& title, Axis x, Axis y) : x_(std::move(x)), y_(std::move(y)) {
  std::string marks = fmt::format("M{} {}V{}H{}", left, top, bottom, right);
  for (const double tick : ticks_of(x_)) {
    const double at = place({tick, 0}).x;
    marks += fmt::format("M{:.1f} {}v4", at, bottom);
    text({at, bottom + 17}, fmt::format("{:g}", tick), R"(text-anchor="middle")");
  }
  for (const double tick : ticks_of(y_)) {
    const double at = place({x_.low, tick}).y;
    marks += fmt::format("M{} {:.1f}h-4", left, at);
    text({left - 7, at + 4}, fmt::format("{:g}", tick), R"(text-anchor="end")");
  }
  svg_ += fmt::format(R"(<path d="{}" fill="none" stroke="#333"/>)", marks);
  text({left, 20}, title, R"(font-size="14" font-weight="bold")");
  text({(left + right) / 2, bottom + 36}, x_.label, R"(text-anchor="middle")");
  text({-(top + bottom) / 2, 18}, y_.label,
       R"svg(text-anchor="middle" transform="rotate(-90)")svg");
}

Panel::Point Panel::place(Point point) const {
  return {std::lerp(left, right, std::clamp(share_along(x_, point.x), 0.0, 1.0)),
          std::lerp(bottom, top, std::clamp(share_along(y_, point.y), 0.0, 1.0))};
}

void Panel::text(Point where, const std::string& words, std::string_view style) {
  svg_ += fmt::format("<text x=\"{:.1f}\" y=\"{:.1f}\" {}>{}</text>\n", where.x, where.y, style,
                      escaped(words));
}

void Panel::caption(const std::string& text) {
  this->text({left, 36}, text, R"(fill="#555" font-size="11")");
}

void Panel::line(const std::vector<Point>& points, std::string_view style) {
  svg_ += "<polyline points=\"";
  for (const Point point : points)
    svg_ += fmt::format("{:.1f},{:.1f} ", place(point).x, place(point).y);
  svg_ += fmt::format("\" {}/>\n", style);
}

void Panel::dot(Point point, double radius, std::string_view style) {
  svg_ += fmt::format("<circle cx=\"{:.1f}\" cy=\"{:.1f}\" r=\"{:.1f}\" {}/>\n", place(point).x,
                      place(point).y, radius, style);
}

std::string svg_of(const std::vector<Panel>& panels) {
  const std::size_t across = std::min<std::size_t>(panels.size(), 4);
  const auto corner = [&](std::size_t column, std::size_t row) {
    return Panel::Point{Panel::width * static_cast<double>(column),
                        Panel::height * static_cast<double>(row)};
  };
  const Panel::Point size = corner(across, (panels.size() + across - 1) / across);
  std::string svg = fmt::format(
      "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{0}\" height=\"{1}\" viewBox=\"0 0 {0} "
      "{1}\" font-family=\"sans-serif\" font-size=\"12\">\n"
      "<rect width=\"{0}\" height=\"{1}\" fill=\"white\"/>\n",
      size.x, size.y);
  for (std::size_t index = 0; index < panels.size(); ++index) {
    const Panel::Point at = corner(index % across, index / across);
    svg += fmt::format("<g transform=\"translate({} {})\">\n{}</g>\n", at.x, at.y,
                       panels[index].svg());
  }
  return svg + "</svg>\n";
}

}  // namespace limen
