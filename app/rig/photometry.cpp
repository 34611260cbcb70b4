#include "app/rig/photometry.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <future>
#include <iostream>
#include <thread>
#include <utility>

namespace limen {
namespace {

using namespace std::chrono_literals;

/// Half of white, on a usual monitor.
constexpr Luminance middle_level{186};

class MeterReader : public PatchReader {
 public:
  MeterReader(std::unique_ptr<Photometer> meter, Seconds settle)
      : meter_(std::move(meter)), settle_(settle) {}

  void begin(const std::string& progress) override {
    progress_ = progress;
    reading_ = std::async(std::launch::async, [this] {
      std::this_thread::sleep_for(settle_);
      try {
        return meter_->read();
      } catch (const NoReply&) {
        throw;
      } catch (const DeviceError&) {
        return meter_->read();
      }
    });
  }

  std::optional<Luminance> poll(const std::optional<InputEvent>& /*press*/) override {
    return reading_.wait_for(0s) == std::future_status::ready ? std::optional(reading_.get())
                                                              : std::nullopt;
  }

  [[nodiscard]] std::string caption() const override {
    return "Measuring " + progress_ + ". Escape stops.";
  }

 private:
  std::unique_ptr<Photometer> meter_;
  Seconds settle_;
  std::string progress_;
  std::future<Luminance> reading_;
};

class TypedReader : public PatchReader {
 public:
  void begin(const std::string& progress) override {
    prompt_ = "Reading " + progress + ", in cd/m²: ";
    typed_.clear();
    std::cerr << prompt_ << std::flush;
  }

  std::optional<Luminance> poll(const std::optional<InputEvent>& press) override {
    std::optional<std::string> line = press ? take(*press) : terminal_.read_line(0s);
    if (!line && !press && terminal_.closed())
      throw DeviceError(
          "no more readings came. Type them at a terminal, or give --readings or --meter.");
    if (!line) return std::nullopt;
    std::ranges::replace(*line, ',', '.');
    const std::optional<double> number = number_from(*line);
    if (press || !is_terminal_) std::cerr << *line << '\n';
    if (number) return Luminance{*number};
    // In a pipe, every later reading would go to the wrong patch.
    if (!press && !is_terminal_)
      throw DeviceError(
          fmt::format("'{}' is not a luminance. Give one number on each line.", *line));
    std::cerr << "That is not a number. " << prompt_ << std::flush;
    return std::nullopt;
  }

  [[nodiscard]] std::string caption() const override {
    return prompt_ + typed_ + "_\nType it, and press Return. Escape stops.";
  }

 private:
  /// Digits go by position, since a French keyboard has them shifted.
  std::optional<std::string> take(const InputEvent& press) {
    const std::string name = name_of(press.key);
    const std::string plain = name.starts_with("keypad-") ? name.substr(name.find('-') + 1) : name;
    if (plain == "return" || plain == "enter") return std::exchange(typed_, "");
    if (plain == "backspace" && !typed_.empty()) typed_.pop_back();
    if (plain.size() == 1 && std::isdigit(plain.front()) != 0) typed_ += plain;
    if (name == "keypad-period" || press.symbol == '.' || press.symbol == ',') typed_ += '.';
    return std::nullopt;
  }

  Link terminal_ = Link::reading(STDIN_FILENO);
  bool is_terminal_ = isatty(STDIN_FILENO) != 0;
  std::string prompt_, typed_;
};

class Aiming : public PatchReader {
 public:
  void begin(const std::string& /*progress*/) override {}
  std::optional<Luminance> poll(const std::optional<InputEvent>& press) override {
    return press && press->key == Key::space ? std::optional(Luminance{}) : std::nullopt;
  }
  [[nodiscard]] std::string caption() const override {
    return "Aim the meter at the middle of the patch, and darken the room.\nThe space bar starts, "
           "and Escape stops.";
  }
};

std::optional<InputEvent> next_press(Station& station) {
  using Kind = InputEvent::Kind;
  while (const std::optional<InputEvent> event = station.poll()) {
    const bool down = event->kind == Kind::key_down;
    if (event->kind == Kind::quit || event->kind == Kind::display_changed ||
        (down && event->key == Key::escape))
      throw std::runtime_error("the calibration was stopped.");
    if (down) return event;
  }
  return std::nullopt;
}

/// The surround is mid-gray as in an experiment, since it sways a patch on some monitors.
Luminance read_patch(Station& station, PatchReader& reader, Patch patch, Luminance surround,
                     const std::string& progress) {
  const Offset half = half_size(station.description().geometry);
  patch.width = patch.height = std::min(half.x, half.y);
  Text caption{
      .centre = point_from({{}, -0.8 * half.y}), .size = 0.045 * half.y, .wrap = 1.8 * half.x};
  Trial page{.afterwards = Scene{surround, {patch, caption}}, .refresh = {100}};
  station.prepare(page);
  station.show(page.afterwards, {});
  reader.begin(progress);
  for (int frame = 0;; ++frame) {
    if (std::exchange(caption.words, reader.caption()) != caption.words) {
      page.afterwards.items.back() = caption;
      station.prepare(page);
    }
    station.show(page.afterwards, page.moment(0, {frame}));
    if (const std::optional<Luminance> reading = reader.poll(next_press(station))) return *reading;
    std::this_thread::sleep_for(2ms);
  }
}

}  // namespace

std::unique_ptr<PatchReader> meter_reader(std::unique_ptr<Photometer> meter, Seconds settle) {
  return std::make_unique<MeterReader>(std::move(meter), settle);
}

std::unique_ptr<PatchReader> typed_reader() { return std::make_unique<TypedReader>(); }

void show_target(Station& station) {
  Aiming aiming;
  read_patch(station, aiming, {.luminance = {GammaCurve::top_level}}, middle_level, "");
}

void measure_levels(Station& station, PatchReader& reader, int count, Readings& taken) {
  constexpr int top = GammaCurve::top_level;
  for (int index = count - 1; index >= 0; --index) {
    const int level = std::min(top, index * (top + 1) / (count - 1));
    taken.push_back(
        {level, read_patch(station, reader, {.luminance = {1.0 * level}}, middle_level,
                           fmt::format("{} of {} (level {})", count - index, count, level))});
  }
}

Linearity measure_linearity(Station& station, PatchReader& reader, const GammaCurve& gamma) {
  constexpr int steps = 8;
  const Luminance range = gamma.white() - gamma.black();
  Linearity linearity;
  for (int step = steps; step > 0; --step) {
    const Luminance wanted = gamma.black() + (1.0 * step / steps) * range;
    const Luminance measured = read_patch(
        station, reader, {.luminance = wanted, .dithered = true}, gamma.black() + 0.5 * range,
        fmt::format("{} of {} through the correction", steps + 1 - step, steps));
    linearity.steps.push_back({wanted, measured});
    linearity.error = std::max(linearity.error, std::abs((measured - wanted).value) / range.value);
  }
  return linearity;
}

}  // namespace limen
