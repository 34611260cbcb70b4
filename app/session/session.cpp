#include "app/session/session.h"

#include <cmath>

#include "app/session/screens.h"
#include "app/session/trial_loop.h"

namespace limen {
namespace {

constexpr Seconds one_second{1};

std::string_view name_of(Interruption interruption) {
  constexpr std::array names{"escape", "focus lost", "quit", "no answer", "display changed"};
  return names.at(static_cast<std::size_t>(interruption));
}

/// Unwinds from any screen or trial to the end of the run.
struct Ended {
  Interruption cause;
};

class SessionRunner {
 public:
  SessionRunner(const Protocol& protocol, const Sitting& sitting, Schedule& schedule,
                Station& station, Writer& writer)
      : protocol_(protocol),
        sitting_(sitting),
        schedule_(schedule),
        writer_(writer),
        loop_(station, sitting.verified ? TrialLoop::Focus::required : TrialLoop::Focus::ignored),
        screens_(protocol, loop_, sitting.refresh) {}

  void run() {
    try {
      std::optional<Place> previous;
      while (const std::optional<Place> place = schedule_.next_place(sitting_.session)) {
        lead_in(previous, *place);
        run_trial(*place);
        previous = place;
      }
    } catch (const Ended& ended) {
      if (!over()) {
        log("aborted", name_of(ended.cause));
        if (ended.cause == Interruption::display_changed)
          sitting_.warn("The run ended because the window was resized or moved off its monitor.");
        return;
      }
    }
    log("completed", "");
    screens_.hold(screens_.finished(), 2 * one_second);
  }

 private:
  [[nodiscard]] bool over() const { return !schedule_.next_place(sitting_.session); }

  void lead_in(const std::optional<Place>& previous, const Place& place) {
    const bool rests = previous && schedule_.rest_between(*previous, place);
    if (rests) rest();
    const int answered = schedule_.answered(place.session, place.block);
    if (previous && previous->block == place.block) {
      if (rests) show(screens_.rested(place, answered + 1));
      return;
    }
    const Block& written = protocol_.block(place);
    const bool introduces = answered == 0 && !written.instructions.empty();
    if (introduces) {
      for (const Scene& page : written.instructions) show(page);
    }
    // Instructions cannot say which of several conditions comes first.
    if (!introduces || written.parts > 1) show(screens_.block_start(place, schedule_.block(place)));
  }

  void rest() {
    for (auto left = static_cast<int>(std::ceil(protocol_.rests.value().at_least.count()));
         left > 0;) {
      if (const auto interruption = screens_.hold(screens_.resting(left), one_second)) {
        pause(*interruption);
      } else {
        --left;
      }
    }
  }

  void show(const Scene& page) {
    while (const auto interruption = screens_.until_space(page)) pause(*interruption);
  }

  void run_trial(const Place& place) {
    if (display_changed_) throw Ended{Interruption::display_changed};
    const Trial trial = schedule_.plan(place, sitting_.refresh, sitting_.observer_level);
    const Outcome outcome = loop_.present(trial);
    schedule_.record(
        {place, outcome.status, outcome.response && outcome.response->correct, trial.staircase});
    Track* moved =
        trial.staircase && outcome.response ? &schedule_.staircase(trial.staircase->name) : nullptr;
    const auto posterior =
        moved != nullptr ? moved->procedure().estimates() : std::vector<ParameterEstimate>{};
    const auto trouble =
        keep([&] { writer_.add_attempt(trial, outcome, sitting_.verified, posterior); });
    for (const std::string& edge :
         moved != nullptr ? moved->fresh_warnings() : std::vector<std::string>{}) {
      const std::string warning = "Staircase " + trial.staircase->name + ": " + edge + '.';
      sitting_.warn(warning);
      log("warning", warning);
    }
    if (over()) return;
    if (outcome.interruption) {
      pause(*outcome.interruption);
    } else if (trouble) {
      wait_in_pause("The trial has been saved.");
    }
  }

  void pause(Interruption cause) {
    if (cause == Interruption::quit || cause == Interruption::display_changed) throw Ended{cause};
    log("paused", name_of(cause));
    wait_in_pause(cause == Interruption::focus_lost
                      ? "Another window took the keyboard. Click here to take it back."
                      : "");
  }

  void wait_in_pause(const std::string& cause) {
    while (const auto interruption = screens_.until_space(screens_.paused(cause))) {
      if (interruption != Interruption::focus_lost) throw Ended{*interruption};
    }
    log("resumed", "");
  }

  void log(std::string_view kind, std::string_view detail) {
    keep([&] { writer_.add_event(kind, detail); });
  }

  /// Writes, however long the file takes to allow it, and says whether it had to wait.
  bool keep(const std::function<void()>& write) {
    std::optional<std::string> trouble;
    for (int escapes = 0;;) {
      try {
        write();
        break;
      } catch (const StoreUnavailable& error) {
        if (!sitting_.waits_for_store) throw;
        if (trouble != error.what()) sitting_.warn(std::string("Paused: ") + error.what());
        trouble = error.what();
        const auto interruption = screens_.hold(screens_.cannot_save(*trouble), one_second);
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

  const Protocol& protocol_;
  const Sitting& sitting_;
  Schedule& schedule_;
  Writer& writer_;
  TrialLoop loop_;
  Screens screens_;
  /// While a write was being waited for, which must not be cut short.
  bool display_changed_ = false;
};

}  // namespace

void run_session(const Protocol& protocol, const Sitting& sitting, Schedule& schedule,
                 Station& station, Writer& writer) {
  SessionRunner(protocol, sitting, schedule, station, writer).run();
}

}  // namespace limen
