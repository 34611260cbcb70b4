#pragma once

#include <memory>
#include <string>

namespace limen::test {

/// Another program on a test's X server.
class XClient {
 public:
  explicit XClient(const std::string& display);

  /// The mean, over a square in the middle of the screen, of black + range * (code / top)^gamma.
  [[nodiscard]] double luminance(double gamma, double black, double white) const;
  /// The green code there.
  [[nodiscard]] int code_at(int x, int y) const;
  /// How many pixels of a rectangle have this colour, 0xRRGGBB.
  [[nodiscard]] int count(unsigned long colour, int left, int top, int width, int height) const;
  /// The title of the window that has the keyboard.
  [[nodiscard]] std::string focused() const;
  /// As night light does: scales the blue of a linear ramp.
  void dim_blue(double factor) const;
  /// Until this client goes. One that does not `redirect` has stood aside for a full screen.
  void become_compositor(bool redirect) const;
  /// As a notification does, without taking the focus.
  void show_window(int x, int y) const;
  /// Adds a mode with this pixel clock and these totals to the screen's monitor, and switches to
  /// it.
  void set_mode(int columns, int rows, double megahertz, int total_columns, int total_rows) const;

 private:
  std::shared_ptr<void> display_;
};

}  // namespace limen::test
