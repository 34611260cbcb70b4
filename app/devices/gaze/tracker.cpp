#include "app/devices/gaze/tracker.h"

#include <SDL_events.h>
#include <fmt/core.h>

#include <boost/lockfree/spsc_queue.hpp>
#include <cmath>
#include <functional>
#include <thread>

#include "app/devices/gaze/source.h"
#include "app/devices/link.h"

namespace limen {
namespace {

using namespace std::chrono_literals;

Point point_at(ScreenShare place, const Geometry& screen) {
  const Offset half = half_size(screen);
  return point_from({(2 * place.x - 1) * half.x, (1 - 2 * place.y) * half.y});
}

/// One sample a frame. A button held down is a closed eye.
class MouseTracker : public Tracker {
 public:
  explicit MouseTracker(const Geometry& screen) : screen_(screen) {}

  [[nodiscard]] std::string description() const override { return "mouse"; }

  std::optional<GazeSample> poll() override {
    const Instant now = Clock::now();
    if (now - last_ < 1ms) return std::nullopt;
    last_ = now;
    SDL_ShowCursor(SDL_ENABLE);
    SDL_Point place{};
    SDL_Window* window = SDL_GetMouseFocus();
    if (SDL_GetMouseState(&place.x, &place.y) != 0 || window == nullptr) return GazeSample{now};
    SDL_Point size{};
    SDL_GetWindowSize(window, &size.x, &size.y);
    return GazeSample{now, point_at({(place.x + 0.5) / size.x, (place.y + 0.5) / size.y}, screen_)};
  }

 private:
  Geometry screen_;
  Instant last_;
};

/// Keeps the network out of the frame loop: a thread reads, and connects again when it must.
class NetworkTracker : public Tracker {
 public:
  using Connect = std::function<std::unique_ptr<GazeSource>()>;

  NetworkTracker(Connect connect, const Geometry& screen)
      : connect_(std::move(connect)),
        screen_(screen),
        source_(connect_()),
        description_(source_->description()) {
    const std::optional<GazeSource::Sample> first = source_->read(longest_silence);
    if (!first) throw DeviceError(description_ + " sends no samples. Start it tracking.");
    if (const Seconds age = Clock::now() - first->time; age > 1s || age < -furthest_ahead) {
      throw DeviceError(
          fmt::format("{} stamps its samples {:.3g} s off the clock. Have its program stamp them "
                      "with lsl_local_clock().",
                      description_, std::abs(age.count())));
    }
    reader_ = std::jthread([this](const std::stop_token& stop) { keep_reading(stop); });
  }

  [[nodiscard]] std::string description() const override { return description_; }

  std::optional<GazeSample> poll() override {
    GazeSample sample;
    return queue_.pop(sample) ? std::optional(sample) : std::nullopt;
  }

 private:
  static constexpr Seconds longest_silence{3};
  /// A sample stamped later than this would vouch for a time that has not come.
  static constexpr Seconds furthest_ahead{0.02};

  void keep_reading(const std::stop_token& stop) {
    for (Instant heard = Clock::now(); !stop.stop_requested();) {
      try {
        if (!source_ || Clock::now() - heard > longest_silence) {
          source_.reset();
          source_ = connect_();
          if (source_->description() != description_)
            throw DeviceError("another room's tracker answered");
          heard = Clock::now();
        }
        const std::optional<GazeSource::Sample> sample = source_->read(100ms);
        if (!sample || sample->time - Clock::now() > furthest_ahead) continue;
        heard = std::max(heard, sample->time);
        queue_.push({sample->time, sample->place ? std::optional(point_at(*sample->place, screen_))
                                                 : std::nullopt});
      } catch (const DeviceError&) {
        source_.reset();
        std::this_thread::sleep_for(250ms);
      }
    }
  }

  Connect connect_;
  Geometry screen_;
  std::unique_ptr<GazeSource> source_;
  std::string description_;
  boost::lockfree::spsc_queue<GazeSample> queue_{8192};
  std::jthread reader_;
};

}  // namespace

std::optional<ScreenShare> if_plausible(ScreenShare place) {
  const bool near = std::abs(place.x - 0.5) < 2 && std::abs(place.y - 0.5) < 2;
  const bool coded = place.x == place.y && (place.x == 0 || place.x == -1);
  return near && !coded ? std::optional(place) : std::nullopt;
}

std::unique_ptr<Tracker> open_tracker(const GazePlan& plan, const Geometry& screen,
                                      const std::string& liblsl) {
  if (std::holds_alternative<MouseGaze>(plan)) return std::make_unique<MouseTracker>(screen);
  return std::make_unique<NetworkTracker>(
      [=] {
        const auto* gazepoint = std::get_if<GazepointGaze>(&plan);
        return gazepoint != nullptr ? connect_gazepoint(*gazepoint)
                                    : connect_lsl_gaze(std::get<LslGaze>(plan), screen, liblsl);
      },
      screen);
}

}  // namespace limen
