#pragma once

#include <atomic>
#include <cmath>
#include <condition_variable>
#include <mutex>
#include <thread>

#include "app/feed/messages.h"
#include "app/session/spectator.h"
#include "app/study/experimenter.h"

namespace limen {

/// A run's end of its pipes to the console. A thread of its own does all the writing and reading,
/// so that the run goes on unchanged if the console is slow, frozen or dead. Only a question waits.
class Feed : public Experimenter, public Spectator {
 public:
  /// `folder` is where the console can find the files that the protocol names.
  Feed(int from_console, int to_console, std::filesystem::path folder = {});
  Feed(const Feed&) = delete;
  Feed& operator=(const Feed&) = delete;
  ~Feed() override;

  void tell(const std::string& text) override;
  void show(const Plate& figure, const std::string& in_characters) override;
  std::string ask(const Question& question) override;

  void on_start(const ObserverFile& file) override;
  void on_attempt(const Trial& trial, const Outcome& outcome) override;
  void on_event(std::string_view kind, std::string_view detail) override;
  std::vector<Event> take_notes() override;

  /// The same station, but with its frames reported and the console's buttons among its events.
  std::unique_ptr<Station> watch(std::unique_ptr<Station> station);

 private:
  class Watched;
  enum class Order { none, pause, resume, end, store_note };
  /// Made into text only on the feed's thread.
  using Message = std::function<Json()>;

  void post(Message message);
  void serve(const std::stop_token& stop);
  void gather(std::string& backlog);
  void obey(const std::string& line);

  int from_console_, to_console_;
  std::filesystem::path folder_;
  std::mutex guard_;
  std::condition_variable answered_;
  std::vector<Message> outbox_;
  /// Only the newest is worth sending.
  std::optional<Trial> unsent_trial_;
  std::optional<std::string> answer_;
  std::vector<Event> notes_;
  bool console_gone_ = false;

  // The frame loop touches only these.
  std::atomic<Order> order_ = Order::none;
  std::atomic<double> gaze_x_ = NAN, gaze_y_ = NAN;
  /// What is on screen. A picture that mixes the parts of two frames does no harm.
  std::atomic<int> epoch_ = -1, within_ = 0;
  std::atomic<std::size_t> dial_ = 0;
  std::atomic<bool> after_error_ = false, points_ = false;
  std::atomic<double> pointer_x_ = 0, pointer_y_ = 0;
  bool paused_ = false;

  std::jthread server_;
};

}  // namespace limen
