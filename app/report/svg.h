#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace limen {

/// One pair of axes in an SVG document. Points are in the data's units.
class Panel {
 public:
  static constexpr double width = 360, height = 290;

  struct Axis {
    std::string label;
    double low = 0, high = 1;
    bool logarithmic = false;
  };
  struct Point {
    double x = 0, y = 0;
  };

  Panel(const std::string& title, Axis x, Axis y);

  /// `style` is SVG attributes.
  void line(const std::vector<Point>& points, std::string_view style);
  void dot(Point point, double radius, std::string_view style);
  void caption(const std::string& text);

  [[nodiscard]] const std::string& svg() const { return svg_; }

 private:
  [[nodiscard]] Point place(Point point) const;
  void text(Point where, const std::string& words, std::string_view style);

  Axis x_, y_;
  std::string svg_;
};

/// A document of panels, in rows of up to four.
std::string svg_of(const std::vector<Panel>& panels);

}  // namespace limen
