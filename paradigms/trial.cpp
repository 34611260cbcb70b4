#include "paradigms/trial.h"

#include <fmt/format.h>

#include <algorithm>

#include "paradigms/random.h"

namespace limen {

std::string text_of(const Value& value) {
  return std::visit(
      []<class Kind>(const Kind& held) {
        if constexpr (std::is_same_v<Kind, std::monostate>) {
          return std::string();
        } else {
          return fmt::to_string(held);
        }
      },
      value);
}

std::optional<double> number_of(const Value& value) {
  if (const auto* whole = std::get_if<std::int64_t>(&value)) return static_cast<double>(*whole);
  if (const auto* real = std::get_if<double>(&value)) return *real;
  return std::nullopt;
}

Moment Trial::moment(std::size_t epoch, Frames frame) const {
  return {seconds_from(frame, refresh), keyed_bits(noise_seed, epoch, frame.value), frame, refresh};
}

std::vector<const Scene*> Trial::scenes() const {
  std::vector<const Scene*> all{&afterwards};
  for (const Epoch& epoch : epochs) {
    all.push_back(&epoch.scene);
    if (epoch.scene_after_error) all.push_back(&*epoch.scene_after_error);
  }
  return all;
}

std::size_t wait_of(const Trial& trial) {
  return std::ranges::find_if(trial.epochs, [](const Epoch& epoch) { return !epoch.frames; }) -
         trial.epochs.begin();
}

std::size_t opening_of(const Trial& trial) {
  const std::size_t early =
      std::ranges::find_if(trial.epochs, &Epoch::opens_answers) - trial.epochs.begin();
  return std::min(early, wait_of(trial));
}

}  // namespace limen
