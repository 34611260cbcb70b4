#include "app/session/pauses.h"

#include <array>

namespace limen {

std::string_view name_of(Interruption interruption) {
  constexpr std::array names{"escape",          "focus lost",    "quit",    "no answer",
                             "display changed", "keyboard lost", "console", "resumed"};
  return names.at(static_cast<std::size_t>(interruption));
}

void Pauses::pause(Interruption cause) {
  if (cause == Interruption::quit || cause == Interruption::display_changed) throw Ended{cause};
  if (cause == Interruption::device_lost)
    return call_experimenter(
        "the observer's keyboard is gone. Plug it in, and go on from the other one.");
  if (cause == Interruption::focus_lost) sitting_.warn("Paused: another window took the keyboard.");
  log("paused", name_of(cause));
  wait(cause == Interruption::focus_lost
           ? "Another window took the keyboard. Click here to take it back."
           : "");
}

void Pauses::call_experimenter(const std::string& problem) {
  sitting_.warn("Paused: " + problem);
  log("paused", problem);
  wait("Please call the experimenter: " + problem);
}

void Pauses::wait(const std::string& words) {
  std::optional<Interruption> last;
  while ((last = screens_.until_space(screens_.paused(words))) && last != Interruption::resumed) {
    if (last == Interruption::escape || last == Interruption::quit ||
        last == Interruption::display_changed)
      throw Ended{*last};
    store_notes();
  }
  ++breaks_;
  log("resumed", "");
  // The experimenter is ready, but the observer may not be.
  if (last) show(screens_.ready());
}

void Pauses::show(const Scene& page) {
  while (const auto interruption = screens_.until_space(page)) pause(*interruption);
  ++breaks_;
}

void Pauses::log(std::string_view kind, std::string_view detail) {
  store_notes();
  keep([&] { writer_.add_event(kind, detail); });
  if (sitting_.spectator != nullptr) sitting_.spectator->on_event(kind, detail);
}

void Pauses::store_notes() {
  if (sitting_.spectator == nullptr) return;
  for (const Event& note : sitting_.spectator->take_notes())
    keep([&] { writer_.add_event("note", note.detail, note.at); });
}

void Pauses::end_if_display_changed() const {
  if (display_changed_) throw Ended{Interruption::display_changed};
}

bool Pauses::keep(const std::function<void()>& write) {
  std::optional<std::string> trouble;
  for (int escapes = 0;;) {
    try {
      write();
      break;
    } catch (const StoreUnavailable& error) {
      if (!sitting_.waits_for_store) throw;
      if (trouble != error.what()) sitting_.warn(std::string("Paused: ") + error.what());
      trouble = error.what();
      const auto interruption =
          screens_.hold(screens_.cannot_save(*trouble), Seconds{1}).interruption;
      if (interruption == Interruption::escape) ++escapes;
      if (interruption == Interruption::display_changed) display_changed_ = true;
      if (interruption == Interruption::quit || escapes == 2) {
        throw std::runtime_error(*trouble +
                                 " The same command resumes after the last saved trial.");
      }
    }
  }
  if (!trouble) return false;
  sitting_.warn("Saved.");
  try {
    writer_.add_event("paused", *trouble);
  } catch (const StoreUnavailable&) {
    // The next write meets the same trouble, and waits for it.
  }
  return true;
}

}  // namespace limen
