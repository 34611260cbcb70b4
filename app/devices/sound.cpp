#include "app/devices/sound.h"

#include <SDL.h>
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <thread>

#include "app/devices/link.h"

namespace limen {
namespace {

constexpr int ears = 2;
/// The least that SDL's manual advises. A tone starts with the next buffer after its flip.
constexpr int buffer_samples = 512;

double level_of(const Tone& tone, Seconds time) {
  const Seconds from_an_end = std::min(time, tone.duration - time);
  const double envelope = from_an_end < tone.ramp
                              ? (1 - std::cos(std::numbers::pi * (from_an_end / tone.ramp))) / 2
                              : 1;
  return tone.amplitude * envelope *
         std::sin(2 * std::numbers::pi * tone.frequency.value * time.count());
}

bool sounds(const Mixer::Voice& voice) { return voice.started && !voice.over; }

}  // namespace

std::vector<float> samples_of(const std::vector<Tone>& tones) {
  std::vector<float> samples;
  for (const Tone& tone : tones) {
    const auto count =
        static_cast<std::size_t>(std::lround(tone.duration.count() * Tone::samples_per_second));
    samples.resize(std::max(samples.size(), ears * count));
    for (std::size_t sample = 0; sample < count; ++sample) {
      const auto level = static_cast<float>(
          level_of(tone, Seconds{static_cast<double>(sample) / Tone::samples_per_second}));
      if (tone.left) samples[ears * sample] += level;
      if (tone.right) samples[ears * sample + 1] += level;
    }
  }
  return samples;
}

bool has_tones(const Trial& trial) {
  return std::ranges::any_of(trial.scenes(),
                             [](const Scene* scene) { return !scene->tones.empty(); });
}

Mixer::Voices Mixer::voices_of(const Trial& trial) {
  Voices voices;
  for (std::size_t index = 0; index < trial.epochs.size(); ++index) {
    const auto add = [&](const Scene& scene) {
      Voice& voice = voices.emplace_back();
      voice.scene = &scene;
      voice.epoch = index;
      voice.samples = samples_of(scene.tones);
    };
    add(trial.epochs[index].scene);
    if (const auto& other = trial.epochs[index].scene_after_error) add(*other);
  }
  return voices;
}

Mixer::Voices Mixer::load(Voices voices) {
  Voices spent;
  for (auto voice = voices_.begin(); voice != voices_.end();) {
    const auto current = voice++;
    current->scene = nullptr;
    if (!sounds(*current)) spent.splice(spent.end(), voices_, current);
  }
  voices_.splice(voices_.end(), voices);
  return spent;
}

void Mixer::start(const Scene& scene) {
  const auto voice = std::ranges::find(voices_, &scene, &Voice::scene);
  if (voice == voices_.end() || voice->started.exchange(true)) return;
  // An answer in a wait's very last frame changes the feedback once it has begun.
  for (Voice& other : voices_) {
    if (other.scene != nullptr && other.scene != &scene && other.epoch == voice->epoch &&
        other.started)
      other.over = true;
  }
}

void Mixer::silence() {
  for (Voice& voice : voices_) voice.over = true;
}

bool Mixer::sounding() const { return std::ranges::any_of(voices_, sounds); }

void Mixer::mix(std::span<float> samples) {
  std::ranges::fill(samples, 0.0F);
  for (Voice& voice : voices_) {
    if (!sounds(voice)) continue;
    const std::size_t count = std::min(samples.size(), voice.samples.size() - voice.played);
    for (std::size_t at = 0; at < count; ++at) samples[at] += voice.samples[voice.played++];
    if (voice.played == voice.samples.size()) voice.over = true;
  }
  for (float& sample : samples) sample = std::clamp(sample, -1.0F, 1.0F);
}

Speaker::Speaker() {
  const bool started = SDL_InitSubSystem(SDL_INIT_AUDIO) == 0;
  const bool mute = started && SDL_GetCurrentAudioDriver() == std::string_view("dummy");
  if (started && !mute && open()) return;
  const std::string cause = mute ? "SDL_AUDIODRIVER is 'dummy'" : SDL_GetError();
  if (started) SDL_QuitSubSystem(SDL_INIT_AUDIO);
  throw DeviceError(fmt::format(
      "there is no sound device for the tones ({}). Connect one, and make it the system's default.",
      cause));
}

Speaker::~Speaker() {
  SDL_CloseAudioDevice(device_);
  SDL_QuitSubSystem(SDL_INIT_AUDIO);
}

bool Speaker::open() {
  const SDL_AudioSpec wanted{.freq = Tone::samples_per_second,
                             .format = AUDIO_F32SYS,
                             .channels = ears,
                             .samples = buffer_samples,
                             .callback =
                                 [](void* mixer, Uint8* stream, int bytes) {
                                   static_cast<Mixer*>(mixer)->mix(
                                       {reinterpret_cast<float*>(stream), bytes / sizeof(float)});
                                 },
                             .userdata = &mixer_};
  SDL_AudioSpec given{};
  // SDL converts any other rate or format. The buffer is left free, to learn its true size.
  device_ = SDL_OpenAudioDevice(nullptr, 0, &wanted, &given, SDL_AUDIO_ALLOW_SAMPLES_CHANGE);
  if (device_ == 0) return false;
  description_ = fmt::format("{}, {} Hz, buffer of {} samples", SDL_GetCurrentAudioDriver(),
                             given.freq, given.samples);
  // It plays silence between tones, so that none waits for the device to wake.
  SDL_PauseAudioDevice(device_, 0);
  return true;
}

bool Speaker::playing() const { return SDL_GetAudioDeviceStatus(device_) == SDL_AUDIO_PLAYING; }

void Speaker::prepare(const Trial& trial) {
  // Making and freeing samples would hold up a tone that still sounds, so neither is under the
  // lock.
  Mixer::Voices voices = Mixer::voices_of(trial);
  SDL_LockAudioDevice(device_);
  const Mixer::Voices spent = mixer_.load(std::move(voices));
  SDL_UnlockAudioDevice(device_);
}

void Speaker::drain() const {
  using namespace std::chrono_literals;
  while (playing() && mixer_.sounding()) std::this_thread::sleep_for(10ms);
  // The last buffers are still on their way.
  std::this_thread::sleep_for(100ms);
}

std::optional<std::string> Speaker::fault() {
  if (playing()) return std::nullopt;
  SDL_CloseAudioDevice(device_);
  mixer_.silence();
  return open() ? "the sound device was lost. Check that sound comes from the right one."
                : "the sound device is gone. Plug it in.";
}

std::unique_ptr<Speaker> speaker_if_any(const std::function<void(const std::string&)>& warn) try {
  return std::make_unique<Speaker>();
} catch (const DeviceError& error) {
  warn(std::string("This will be silent: ") + error.what());
  return nullptr;
}

}  // namespace limen
