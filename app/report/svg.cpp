#include "app/report/svg.h"

#include <fmt/core.h>

#include "app/report/drawing.h"

namespace limen {
namespace {

class SvgPen : public Pen {
 public:
  void stroke(std::span<const Spot> line, Colour colour, double width) override {
    svg += fmt::format(
        "<polyline points=\"{}\" fill=\"none\" stroke=\"#{:06x}\" stroke-width=\"{}\"/>\n",
        listed(line), colour, width);
  }

  void fill(std::span<const Spot> outline, Colour colour) override {
    svg += fmt::format("<polygon points=\"{}\" fill=\"#{:06x}\"/>\n", listed(outline), colour);
  }

  void shade(std::span<const Spot> top, std::span<const Spot> bottom, Colour colour) override {
    const std::vector<Spot> back(bottom.rbegin(), bottom.rend());
    svg += fmt::format("<polygon points=\"{}{}\" fill=\"#{:06x}\" fill-opacity=\"0.22\"/>\n",
                       listed(top), listed(back), colour);
  }

  void write(Spot spot, const std::string& text, const Lettering& lettering) override {
    if (text.empty()) return;
    const char* anchor = lettering.anchor < 1 ? "middle" : "end";
    svg += fmt::format(
        "<text transform=\"translate({:.1f} {:.1f}){}\" dy=\"0.35em\" font-size=\"{}\" "
        "fill=\"#{:06x}\" text-anchor=\"{}\">{}</text>\n",
        spot.x, spot.y, lettering.upright ? " rotate(-90)" : "", lettering.size, lettering.colour,
        lettering.anchor > 0 ? anchor : "start", escaped(text));
  }

  std::string svg;

 private:
  static std::string listed(std::span<const Spot> spots) {
    std::string text;
    for (const Spot spot : spots) text += fmt::format("{:.1f},{:.1f} ", spot.x, spot.y);
    return text;
  }
};

}  // namespace

std::string escaped(std::string_view text) {
  std::string safe;
  for (const char letter : text) {
    // XML has no way at all to write most control characters.
    if (static_cast<unsigned char>(letter) < ' ') {
      safe += ' ';
    } else {
      safe += std::string_view("<>&\"'").find(letter) != std::string_view::npos
                  ? fmt::format("&#{};", int{letter})
                  : std::string(1, letter);
    }
  }
  return safe;
}

std::string svg_of(const Plate& plate) {
  const std::size_t charts = plate.charts.size();
  Layout layout{charts > 9 ? 4 : std::min<std::size_t>(charts, 3), 380, 290};
  if (charts <= 2 || charts == 4)
    layout = {std::min<std::size_t>(charts, 2), charts == 1 ? 700.0 : 520.0, 340};
  SvgPen pen;
  const double height = draw_plate(pen, plate, layout);
  return fmt::format(
      "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{0}\" height=\"{1}\" viewBox=\"0 0 {0} "
      "{1}\" "
      "font-family=\"sans-serif\" stroke-linejoin=\"round\" "
      "role=\"img\">\n<title>{2}</title>\n<rect width=\"{0}\" height=\"{1}\" "
      "fill=\"white\"/>\n{3}</svg>\n",
      static_cast<double>(layout.columns) * layout.width, height, escaped(plate.title), pen.svg);
}

}  // namespace limen
