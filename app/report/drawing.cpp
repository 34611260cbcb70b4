#include "app/report/drawing.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <set>

#include "app/report/axes.h"

namespace limen {
namespace {

using Spot = Pen::Spot;
using Series = Chart::Series;
using Kind = Series::Kind;

constexpr Pen::Colour ink = 0x333333;
constexpr Pen::Colour faint_ink = 0x666666;

/// Okabe and Ito's, which colour-blind readers can tell apart.
Pen::Colour colour_of(const Series& series) {
  constexpr std::array<Pen::Colour, 7> palette{0x0072B2, 0x009E73, 0xD55E00, 0xCC79A7,
                                               0xE69F00, 0x56B4E9, 0x000000};
  if (series.colour < 0) return series.colour == Series::black ? 0x222222 : 0x999999;
  return palette.at(series.colour % palette.size());
}

void draw_marker(Pen& pen, Spot middle, const Series& series, double size) {
  // Discs, squares, triangles and diamonds, which stay apart in gray print.
  constexpr std::array<std::array<double, 3>, 4> shapes{
      {{14, 0, 3.4}, {4, 0.5, 4.3}, {3, 0, 4.8}, {4, 0, 4.4}}};
  const auto [corners, turn, radius] = shapes.at(std::max(0, series.colour) % shapes.size());
  std::vector<Spot> outline(static_cast<std::size_t>(corners));
  for (std::size_t corner = 0; corner < outline.size(); ++corner) {
    const double angle = 2 * std::numbers::pi * (static_cast<double>(corner) + turn) / corners;
    outline[corner] = {middle.x + size * radius * std::sin(angle),
                       middle.y - size * radius * std::cos(angle)};
  }
  pen.fill(outline, colour_of(series));
}

void draw_line(Pen& pen, std::span<const Spot> line, const Series& series) {
  if (series.kind == Kind::points) return;
  if (series.kind != Kind::dashed)
    return pen.stroke(line, colour_of(series), series.kind == Kind::curve ? 1.8 : 1.1);
  constexpr double dash = 4;
  double travelled = 0;
  for (std::size_t end = 1; end < line.size(); ++end) {
    const Spot from = line[end - 1];
    const Spot to = line[end];
    const double length = std::hypot(to.x - from.x, to.y - from.y);
    const auto at = [&](double along) {
      return Spot{std::lerp(from.x, to.x, along / length), std::lerp(from.y, to.y, along / length)};
    };
    for (int index = 0; length > 0 && 2 * dash * index - travelled < length; ++index) {
      const double start = 2 * dash * index - travelled;
      if (start + dash > 0)
        pen.stroke(std::array{at(std::max(0.0, start)), at(std::min(length, start + dash))},
                   colour_of(series), 1);
    }
    travelled = std::fmod(travelled + length, 2 * dash);
  }
}

bool has_markers(const Series& series) {
  return series.kind == Kind::points || series.kind == Kind::joined;
}

/// Room for the axis's name, beside its widest number.
double left_margin(const Chart::Axis& y) {
  if (!y.names.empty()) return 130;
  double margin = 58;
  for (const auto& [value, label] : ticks_of(y, 1000))
    margin = std::max(margin, 31 + text_width(label, 11));
  return margin;
}

class ChartPainter {
 public:
  ChartPainter(Pen& pen, const Chart& chart, Spot corner, const Layout& layout, bool subtitled)
      : pen_(pen),
        chart_(chart),
        corner_(corner),
        left_(corner.x + left_margin(chart.y)),
        right_(corner.x + layout.width - 14),
        top_(corner.y + (subtitled ? 42 : 28)),
        bottom_(corner.y + layout.height - 46) {}

  void draw() const {
    draw_axes();
    for (const Series& series : chart_.series) {
      if (!has_markers(series)) draw_series(series, 0);
    }
    // Error bars at one x would hide each other.
    const auto count = static_cast<double>(std::ranges::count_if(chart_.series, has_markers));
    const double step = chart_.x.names.empty() ? std::min(2.0, 10 / count) : 0;
    double aside = -step * (count + 1) / 2;
    for (const Series& series : chart_.series) {
      if (has_markers(series)) draw_series(series, aside += step);
    }
  }

 private:
  [[nodiscard]] Spot place(double x, double y) const {
    return {std::lerp(left_, right_, std::clamp(share_along(chart_.x, x), 0.0, 1.0)),
            std::lerp(bottom_, top_, std::clamp(share_along(chart_.y, y), 0.0, 1.0))};
  }

  void draw_axes() const {
    pen_.stroke(std::array{Spot{left_, top_}, Spot{left_, bottom_}, Spot{right_, bottom_}}, ink, 1);
    double written_to = -HUGE_VAL;
    for (const auto& [value, label] : ticks_of(chart_.x, right_ - left_)) {
      const double x = place(value, chart_.y.low).x;
      pen_.stroke(std::array{Spot{x, bottom_}, Spot{x, bottom_ + 4}}, ink, 1);
      // Ticks crowd at the top of a logarithmic axis.
      const double half = text_width(label, 11) / 2;
      if (chart_.x.logarithmic && x - half < written_to + 6) continue;
      written_to = x + half;
      pen_.write({x, bottom_ + 13}, label, {.anchor = 0.5, .size = 11});
    }
    for (const auto& [value, label] : ticks_of(chart_.y, 1000)) {
      const double y = place(chart_.x.low, value).y;
      pen_.stroke(std::array{Spot{left_ - 4, y}, Spot{left_, y}}, ink, 1);
      pen_.write({left_ - 7, y}, label, {.anchor = 1, .size = 11});
    }
    pen_.write({left_, corner_.y + 14}, shortened(chart_.title, right_ - left_, 13), {.size = 13});
    pen_.write({left_, corner_.y + 30}, chart_.subtitle, {.size = 10.5, .colour = faint_ink});
    pen_.write({(left_ + right_) / 2, bottom_ + 32}, chart_.x.label, {.anchor = 0.5});
    pen_.write({corner_.x + 13, (top_ + bottom_) / 2}, chart_.y.label,
               {.anchor = 0.5, .upright = true});
  }

  void draw_series(const Series& series, double aside) const {
    std::vector<Spot> line;
    std::vector<Spot> highs;
    std::vector<Spot> lows;
    for (const Chart::Point& point : series.points) {
      line.push_back(place(point.x, point.y.median));
      highs.push_back(place(point.x, point.y.high));
      lows.push_back(place(point.x, point.y.low));
    }
    for (std::vector<Spot>* spots : {&line, &highs, &lows}) {
      for (Spot& spot : *spots) spot.x += aside;
      // A curve of one point must still show.
      if (spots->size() == 1 && !has_markers(series))
        *spots = {{spots->front().x - 8, spots->front().y},
                  {spots->front().x + 8, spots->front().y}};
    }
    if (series.kind == Kind::curve) pen_.shade(highs, lows, colour_of(series));
    draw_line(pen_, line, series);
    for (std::size_t index = 0; has_markers(series) && index < line.size(); ++index) {
      const Chart::Point& point = series.points[index];
      if (highs[index].y != lows[index].y)
        pen_.stroke(std::array{highs[index], lows[index]}, colour_of(series), 1);
      draw_marker(pen_, line[index], series, point.size);
      pen_.write({line[index].x + 4 * point.size + 3, line[index].y}, point.label, {.size = 11});
    }
  }

  Pen& pen_;
  const Chart& chart_;
  Spot corner_;
  double left_, right_, top_, bottom_;
};

/// Gives its height.
double draw_legend(Pen& pen, const Plate& plate, double width) {
  constexpr double margin = 58;
  constexpr double row = 20;
  std::set<std::string> shown{""};
  Spot next{margin, row / 2 + 2};
  for (const Chart& chart : plate.charts) {
    for (const Series& series : chart.series) {
      if (!shown.insert(series.name).second) continue;
      const double room = 38 + text_width(series.name, 12);
      if (next.x + room > width && next.x > margin) next = {margin, next.y + row};
      draw_line(pen, std::array{next, Spot{next.x + 20, next.y}}, series);
      if (has_markers(series)) draw_marker(pen, {next.x + 10, next.y}, series, 1);
      pen.write({next.x + 25, next.y}, series.name, {});
      next.x += room;
    }
  }
  return shown.size() > 1 ? next.y + row / 2 : 0;
}

}  // namespace

double draw_plate(Pen& pen, Plate plate, const Layout& layout) {
  settle_ranges(plate);
  const bool subtitled =
      std::ranges::any_of(plate.charts, [](const Chart& chart) { return !chart.subtitle.empty(); });
  double bottom = draw_legend(pen, plate, static_cast<double>(layout.columns) * layout.width);
  for (std::size_t index = 0; index < plate.charts.size(); ++index) {
    if (index % layout.columns == 0) bottom += layout.height;
    const Spot corner{static_cast<double>(index % layout.columns) * layout.width,
                      bottom - layout.height};
    ChartPainter(pen, plate.charts[index], corner, layout, subtitled).draw();
  }
  return bottom;
}

}  // namespace limen
