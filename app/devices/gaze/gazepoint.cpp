// Gazepoint's Open Gaze API, version 2: one XML element a line, over TCP.

#include <fmt/core.h>

#include <algorithm>
#include <pugixml.hpp>

#include "app/devices/gaze/source.h"
#include "app/devices/link.h"

namespace limen {
namespace {

constexpr Seconds reply_within{2};

/// The tracker has a clock of its own, which starts again at each calibration. The record that
/// came quickest gives the best estimate of its offset from ours.
class ForeignClock {
 public:
  Instant ours(Seconds theirs, Instant arrival) {
    constexpr double greatest_rate_error = 2e-4;
    const Instant origin = after(arrival, -theirs);
    origin_ = last_ && theirs >= *last_
                  ? std::min(origin, after(origin_, greatest_rate_error * (theirs - *last_)))
                  : origin;
    last_ = theirs;
    return after(origin_, theirs);
  }

 private:
  std::optional<Seconds> last_;
  Instant origin_;
};

Link connect(const GazepointGaze& plan) {
  try {
    return Link::tcp(plan.host, plan.port, reply_within);
  } catch (const DeviceError& error) {
    throw DeviceError(fmt::format("{} Start Gazepoint Control, and check the rig's host and port.",
                                  error.what()));
  }
}

class Gazepoint : public GazeSource {
 public:
  explicit Gazepoint(const GazepointGaze& plan)
      : name_(fmt::format("Gazepoint at {} port {}", plan.host, plan.port)), link_(connect(plan)) {
    for (const char* id : {"ENABLE_SEND_TIME", "ENABLE_SEND_POG_BEST", "ENABLE_SEND_DATA"})
      enable(id);
  }

  [[nodiscard]] std::string description() const override { return name_; }

  std::optional<Sample> read(Seconds patience) override {
    const Instant deadline = after(Clock::now(), patience);
    while (const pugi::xml_node message = next(deadline)) {
      const auto number = [&](const char* name) {
        return number_from(message.attribute(name).value());
      };
      const std::optional<double> time = number("TIME");
      constexpr double longest_uptime = 1e9;
      if (message.name() != std::string_view("REC") || !time || std::abs(*time) > longest_uptime)
        continue;
      const std::optional<double> x = number("BPOGX");
      const std::optional<double> y = number("BPOGY");
      return Sample{clock_.ours(Seconds{*time}, Clock::now()),
                    number("BPOGV") == 1 && x && y ? if_plausible({*x, *y}) : std::nullopt};
    }
    return std::nullopt;
  }

 private:
  /// Passes over lines that are not XML. Empty once the time is up.
  pugi::xml_node next(Instant deadline) {
    while (Clock::now() < deadline) {
      const std::optional<std::string> line = link_.read_line(deadline - Clock::now());
      if (!line && link_.closed()) throw DeviceError(name_ + " closed the connection.");
      if (line && document_.load_string(line->c_str())) return document_.first_child();
    }
    return {};
  }

  void enable(std::string_view id) {
    link_.write(fmt::format("<SET ID=\"{}\" STATE=\"1\" />\r\n", id));
    const Instant deadline = after(Clock::now(), reply_within);
    while (const pugi::xml_node reply = next(deadline)) {
      const std::string_view tag = reply.name();
      if (tag == "NACK")
        throw DeviceError(fmt::format("{} refused {}. Update Gazepoint Control.", name_, id));
      if (tag == "ACK" && reply.attribute("ID").value() == id) return;
    }
    throw DeviceError(
        name_ + " does not answer as Gazepoint Control would. Check the rig's host and port.");
  }

  std::string name_;
  Link link_;
  pugi::xml_document document_;
  ForeignClock clock_;
};

}  // namespace

std::unique_ptr<GazeSource> connect_gazepoint(const GazepointGaze& plan) {
  return std::make_unique<Gazepoint>(plan);
}

}  // namespace limen
