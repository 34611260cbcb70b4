#include "app/devices/markers.h"

#include <fmt/core.h>

#include <array>
#include <atomic>
#include <boost/lockfree/spsc_queue.hpp>
#include <thread>
#include <utility>

#include "app/devices/liblsl.h"
#include "app/devices/link.h"

namespace limen {
namespace {

class SerialMarkers : public MarkerOutput {
 public:
  explicit SerialMarkers(SerialMarkerPlan plan) : plan_(std::move(plan)), link_(open()) {}
  SerialMarkers(const SerialMarkers&) = delete;
  SerialMarkers& operator=(const SerialMarkers&) = delete;
  ~SerialMarkers() override { lower(); }

  void send(const Marker& marker) override {
    if (const auto code = plan_.codes.find(marker.epoch); code != plan_.codes.end())
      put(code->second);
  }
  void after_flip() override { lower(); }

  std::optional<std::string> fault() override {
    if (!failed_) return std::nullopt;
    try {
      // A port that was unplugged comes back under its name, but not to an old descriptor.
      link_.reset();
      link_.emplace(open());
      failed_ = false;
    } catch (const DeviceError& error) {
      missed_ = false;
      return fmt::format("markers cannot be sent: {}", error.what());
    }
    return std::exchange(missed_, false) ? std::optional("a marker could not be sent to " +
                                                         plan_.port.string() + ". Check the cable.")
                                         : std::nullopt;
  }

 private:
  [[nodiscard]] Link open() const {
    return Link::serial(plan_.port, plan_.baud, Link::Framing::eight_none_one);
  }

  void put(int code) {
    const auto byte = static_cast<char>(code);
    raised_ = code != 0;
    if (!link_ || !link_->try_write({&byte, 1})) failed_ = missed_ = true;
  }

  // Trigger boxes hold their lines at the last byte.
  void lower() {
    if (raised_) put(0);
  }

  SerialMarkerPlan plan_;
  std::optional<Link> link_;
  bool raised_ = false, failed_ = false, missed_ = false;
};

/// liblsl allocates and takes locks, so a thread of its own does the sending.
class LslMarkers : public MarkerOutput {
 public:
  LslMarkers(const std::string& stream, const std::string& library)
      : lsl_(library),
        outlet_(lsl_.open_outlet(lsl_.describe_stream(stream, "Markers", 1, 0, Liblsl::strings))),
        sender_([this](const std::stop_token& stop) { forward(stop); }) {}

  void send(const Marker& marker) override {
    Queued queued{.place = marker.place, .time = marker.time};
    marker.epoch.copy(queued.epoch.data(), queued.epoch.size() - 1);
    if (!queue_.push(queued)) failed_ = true;
  }

  std::optional<std::string> fault() override {
    if (!failed_.exchange(false)) return std::nullopt;
    return "a marker could not be sent over Lab Streaming Layer. Check the network.";
  }

 private:
  struct Queued {
    std::array<char, 65> epoch{};
    Place place;
    Instant time;
  };

  void push(const Queued& marker) {
    const std::string text = fmt::format(
        "{} session={} block={} slot={} attempt={}", marker.epoch.data(), marker.place.session,
        marker.place.block, marker.place.slot, marker.place.attempt);
    const char* channel = text.c_str();
    if (lsl_.call<std::int32_t>("lsl_push_sample_strt", outlet_.get(), &channel,
                                seconds_on_clock(marker.time)) != 0)
      failed_ = true;
  }

  void forward(const std::stop_token& stop) {
    using namespace std::chrono_literals;
    for (bool last = false; !last; std::this_thread::sleep_for(2ms)) {
      last = stop.stop_requested();
      queue_.consume_all([this](const Queued& marker) { push(marker); });
    }
    // A closing outlet drops what it has not yet sent.
    std::this_thread::sleep_for(100ms);
  }

  Liblsl lsl_;
  Liblsl::Handle outlet_;
  boost::lockfree::spsc_queue<Queued> queue_{256};
  std::atomic<bool> failed_ = false;
  std::jthread sender_;
};

}  // namespace

std::unique_ptr<MarkerOutput> open_serial_markers(const SerialMarkerPlan& plan) {
  return std::make_unique<SerialMarkers>(plan);
}

std::unique_ptr<MarkerOutput> open_lsl_markers(const std::string& stream,
                                               const std::string& liblsl) {
  return std::make_unique<LslMarkers>(stream, liblsl);
}

}  // namespace limen
