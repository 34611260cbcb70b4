#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

struct SDL_Window;

namespace limen {

/// The console's window, with Dear ImGui set up in it.
class Shell {
 public:
  /// It opens on another monitor than the observer's, which counts from 1, if there is one.
  Shell(int observers_monitor, std::optional<double> scale);
  Shell(const Shell&) = delete;
  Shell& operator=(const Shell&) = delete;
  ~Shell();

  /// Waits a little, takes events, and shows what `draw` puts in the window. False once it is
  /// closed.
  bool frame(const std::function<void()>& draw);
  [[nodiscard]] bool shares_monitor(int observers_monitor) const;
  void accept_keyboard(bool accepts);
  /// If it accepts it. A bare X server has no window manager to hand it over.
  void take_keyboard();

 private:
  bool take_events();

  std::shared_ptr<void> video_;
  std::shared_ptr<SDL_Window> window_;
  std::shared_ptr<void> context_;
  /// Where a button went down or up in this frame.
  std::optional<std::pair<int, int>> click_;
  bool accepts_keyboard_ = true;
};

}  // namespace limen
