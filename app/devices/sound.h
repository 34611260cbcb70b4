#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <list>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "paradigms/trial.h"

namespace limen {

/// The sum of tones that start together: left and right in turn, at `Tone::samples_per_second`.
std::vector<float> samples_of(const std::vector<Tone>& tones);

/// Adds up the tones of the scenes that have begun. One thread calls `mix`, and another the rest.
class Mixer {
 public:
  struct Voice {
    const Scene* scene = nullptr;
    std::size_t epoch = 0;
    std::vector<float> samples;
    std::atomic<bool> started = false, over = false;
    std::size_t played = 0;
  };
  using Voices = std::list<Voice>;

  /// The trial's scenes must stay where they are until the next is loaded.
  static Voices voices_of(const Trial& trial);
  /// Keeps what still sounds, and gives back the rest. It alone must not overlap `mix`.
  Voices load(Voices voices);
  /// Does nothing for a scene that has begun. This and `silence` neither allocate nor lock.
  void start(const Scene& scene);
  void silence();
  [[nodiscard]] bool sounding() const;
  void mix(std::span<float> samples);

 private:
  Voices voices_;
};

/// The system's default sound device.
class Speaker {
 public:
  /// Throws DeviceError if there is none.
  Speaker();
  Speaker(const Speaker&) = delete;
  Speaker& operator=(const Speaker&) = delete;
  ~Speaker();

  /// Such as "pulseaudio, 48000 Hz, buffer of 512 samples".
  [[nodiscard]] const std::string& description() const { return description_; }
  void prepare(const Trial& trial);
  void start(const Scene& scene) { mixer_.start(scene); }
  void silence() { mixer_.silence(); }
  /// Waits for the tones that have begun to end.
  void drain() const;
  /// As `Station::fault`.
  std::optional<std::string> fault();

 private:
  bool open();
  [[nodiscard]] bool playing() const;

  Mixer mixer_;
  std::uint32_t device_ = 0;
  std::string description_;
};

/// For what can go on in silence, after a warning.
std::unique_ptr<Speaker> speaker_if_any(const std::function<void(const std::string&)>& warn);
bool has_tones(const Trial& trial);

}  // namespace limen
