#include "app/feed/feed.h"

#include <fcntl.h>
#include <fmt/chrono.h>
#include <poll.h>

#include <algorithm>
#include <csignal>
#include <nlohmann/json.hpp>
#include <utility>

#include "app/devices/link.h"
#include "app/report/content.h"
#include "paradigms/input/attachments.h"

namespace limen {

class Feed::Watched : public Station {
 public:
  Watched(Feed& feed, std::unique_ptr<Station> station)
      : feed_(feed), station_(std::move(station)) {}

  [[nodiscard]] Description description() const override { return station_->description(); }
  void announce(const Marker& marker) override { station_->announce(marker); }
  void centre_pointer() override { station_->centre_pointer(); }
  void silence() override { station_->silence(); }
  std::optional<std::string> fault() override { return station_->fault(); }

  void prepare(const Trial& trial) override {
    station_->prepare(trial);
    // The console may have had the keyboard during the pause.
    if (std::exchange(was_paused_, feed_.paused_) && !feed_.paused_) station_->take_focus();
    const std::scoped_lock lock(feed_.guard_);
    feed_.unsent_trial_ = trial;
    feed_.epoch_ = -1;
  }

  Instant show(const Scene& scene, Moment moment) override { return station_->show(scene, moment); }

  void report(const Frame& frame) override {
    const auto& [dial, pointer, after_error] = frame.controls;
    feed_.dial_ = dial;
    feed_.after_error_ = after_error;
    feed_.pointer_x_ = pointer.value_or(Point{}).x.value;
    feed_.pointer_y_ = pointer.value_or(Point{}).y.value;
    feed_.points_ = pointer.has_value();
    feed_.within_ = frame.within.value;
    feed_.epoch_ = static_cast<int>(frame.epoch);
  }

  std::optional<InputEvent> poll() override {
    const Order order = feed_.order_.exchange(Order::none);
    if (order == Order::end) return InputEvent{InputEvent::Kind::quit, Clock::now()};
    if (order == Order::pause && !feed_.paused_)
      return InputEvent{InputEvent::Kind::pause, Clock::now()};
    // A pause's screen comes straight back from this, having stored any notes.
    if (order == Order::store_note && feed_.paused_)
      return InputEvent{InputEvent::Kind::pause, Clock::now()};
    if (order == Order::resume && feed_.paused_)
      return InputEvent{InputEvent::Kind::resume, Clock::now()};
    return station_->poll();
  }

  std::optional<GazeSample> poll_gaze() override {
    const std::optional<GazeSample> sample = station_->poll_gaze();
    if (sample) {
      const Point point = sample->point.value_or(Point{{NAN}, {NAN}});
      feed_.gaze_x_.store(point.x.value, std::memory_order_relaxed);
      feed_.gaze_y_.store(point.y.value, std::memory_order_relaxed);
    }
    return sample;
  }

 private:
  Feed& feed_;
  std::unique_ptr<Station> station_;
  bool was_paused_ = false;
};

Feed::Feed(int from_console, int to_console, std::filesystem::path folder)
    : from_console_(from_console), to_console_(to_console), folder_(std::move(folder)) {
  static_cast<void>(std::signal(SIGPIPE, SIG_IGN));
  fcntl(to_console_, F_SETFL, fcntl(to_console_, F_GETFL) | O_NONBLOCK);
  server_ = std::jthread([this](const std::stop_token& stop) {
    try {
      serve(stop);
    } catch (const std::exception& error) {
      fmt::print(stderr, "The console lost the run, which goes on: {}\n", error.what());
    }
    const std::scoped_lock lock(guard_);
    console_gone_ = true;
    answered_.notify_one();
  });
}

Feed::~Feed() = default;

std::unique_ptr<Station> Feed::watch(std::unique_ptr<Station> station) {
  return std::make_unique<Watched>(*this, std::move(station));
}

void Feed::post(Message message) {
  const std::scoped_lock lock(guard_);
  if (!console_gone_) outbox_.push_back(std::move(message));
}

void Feed::tell(const std::string& text) {
  post([text] { return Json{{"type", "say"}, {"text", text}}; });
}

void Feed::show(const Plate& figure, const std::string& /*in_characters*/) {
  post([figure] { return Json{{"type", "figure"}, {"plate", json_from(figure)}}; });
}

std::string Feed::ask(const Question& question) {
  post([question] { return Json{{"type", "ask"}, {"text", question.text}}; });
  std::unique_lock lock(guard_);
  answered_.wait(lock, [&] { return answer_ || console_gone_ || order_ == Order::end; });
  if (!answer_) throw Declined({"stopped"}, "the question got no answer", "Start the run again");
  return *std::exchange(answer_, std::nullopt);
}

void Feed::on_start(const ObserverFile& file) {
  post([path = file.path().string(), folder = folder_.string(), identity = file.require_identity(),
        run = file.last_run().value(), voided = file.voided(), attempts = file.attempts(),
        trials = file.trials()] {
    Json json{{"type", "start"},
              {"file", path},
              {"observer", identity.observer},
              {"kind", name_of(identity.kind)},
              {"seed", identity.seed},
              {"session", run.session},
              {"protocol", run.protocol.text},
              {"rig", json_from(run.rig)},
              {"own_keyboard", run.station.key_method == "evdev"},
              {"tracked", run.station.tracker.has_value()},
              {"voided", voided},
              {"columns", trials.columns},
              {"attempts", Json::array()}};
    if (run.protocol.attachments) {
      json["folder"] = folder;
      for (const auto& [name, attached] : run.protocol.attachments->files())
        json["attachments"][name] = attached.hash;
    }
    auto row = trials.rows.begin();
    for (const Attempt& attempt : attempts) {
      AttemptNews news{attempt};
      for (std::size_t column = 0;
           attempt.status == Status::answered && column < trials.columns.size(); ++column)
        news.row[trials.columns[column]] = (*row)[column];
      row += attempt.status == Status::answered ? 1 : 0;
      json["attempts"].push_back(json_from(news));
    }
    return json;
  });
}

void Feed::on_attempt(const Trial& trial, const Outcome& outcome) {
  post([news = AttemptNews::of(trial, outcome)] { return json_from(news); });
}

void Feed::on_event(std::string_view kind, std::string_view detail) {
  if (kind == "paused" || kind == "resumed") paused_ = kind == "paused";
  post([kind = std::string(kind), detail = std::string(detail)] {
    return Json{{"type", "event"}, {"kind", kind}, {"detail", detail}};
  });
}

std::vector<Event> Feed::take_notes() {
  const std::scoped_lock lock(guard_);
  return std::exchange(notes_, {});
}

void Feed::obey(const std::string& line) {
  const Json message = Json::parse(line, nullptr, false);
  if (!message.is_object() || !std::ranges::all_of(message, &Json::is_string)) return;
  const std::string type = message.value("type", "");
  const std::string text = trimmed(message.value("text", ""));
  const std::string now = fmt::format("{:%Y-%m-%dT%H:%M:%SZ}", fmt::gmtime(std::time(nullptr)));
  const std::scoped_lock lock(guard_);
  if (type == "answer" && !text.empty()) answer_ = text;
  if (type == "note" && !text.empty()) notes_.push_back({0, now, text});
  if (Order idle = Order::none; type == "note")
    order_.compare_exchange_strong(idle, Order::store_note);
  if (type == "pause") order_ = Order::pause;
  if (type == "resume") order_ = Order::resume;
  if (type == "end") order_ = Order::end;
  answered_.notify_one();
}

void Feed::gather(std::string& backlog) {
  // Pictures wait for a console that keeps up, so that only the attempts, which are small, pile up.
  const bool keeps_up = backlog.empty();
  std::unique_lock lock(guard_);
  const std::vector<Message> messages = std::exchange(outbox_, {});
  const int epoch = epoch_;
  const Controls controls{dial_,
                          points_ ? std::optional(Point{{pointer_x_}, {pointer_y_}}) : std::nullopt,
                          after_error_};
  const std::optional<Trial> trial =
      keeps_up ? std::exchange(unsent_trial_, std::nullopt) : std::nullopt;
  lock.unlock();
  for (const Message& message : messages) backlog += json_line(message());
  if (trial) backlog += json_line({{"type", "trial"}, {"trial", json_from(*trial)}});
  if (keeps_up && epoch >= 0)
    backlog += json_line({{"type", "frame"},
                          {"epoch", epoch},
                          {"within", within_.load()},
                          {"controls", json_from(ControlChange{0, controls})},
                          {"x", gaze_x_.load()},
                          {"y", gaze_y_.load()}});
}

void Feed::serve(const std::stop_token& stop) {
  constexpr Seconds between_pictures{1.0 / 30};
  constexpr int last_wait_ms = 500;
  Link console = Link::reading(from_console_);
  std::string backlog;
  for (bool last = false; !last && !console.closed();) {
    if (const std::optional<std::string> line = console.read_line(between_pictures)) obey(*line);
    last = stop.stop_requested();
    gather(backlog);
    for (pollfd room{to_console_, POLLOUT};
         !backlog.empty() && poll(&room, 1, last ? last_wait_ms : 0) > 0;) {
      const ssize_t written = write(to_console_, backlog.data(), backlog.size());
      if (written <= 0) break;
      backlog.erase(0, written);
    }
  }
  // A note may have come just before the console went.
  while (const std::optional<std::string> line = console.read_line({})) obey(*line);
}

}  // namespace limen
