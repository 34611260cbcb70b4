// A Lab Streaming Layer stream, read by the gaze metadata of the XDF format.

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <pugixml.hpp>

#include "app/devices/gaze/source.h"
#include "app/devices/liblsl.h"
#include "app/devices/link.h"

namespace limen {
namespace {

constexpr double reply_within = 3;
// Pupil Labs' own threshold for a usable sample.
constexpr double least_confidence = 0.6;

struct Channel {
  std::string label, type, eye, unit;
};

Liblsl::Handle find_stream(const Liblsl& lsl, const std::optional<std::string>& name) {
  std::vector<Liblsl::Handle> streams;
  std::vector<std::string> names;
  std::array<void*, 32> found{};
  // It waits out the whole time, so as to notice a second tracker, such as the next room's.
  constexpr double search_time = 1;
  const auto count =
      lsl.call<std::int32_t>("lsl_resolve_byprop", found.data(), std::uint32_t{found.size()},
                             name ? "name" : "type", name ? name->c_str() : "Gaze", 0, search_time);
  for (int index = 0; index < count; ++index) {
    streams.push_back(lsl.own(found.at(index), "lsl_destroy_streaminfo"));
    names.push_back(fmt::format("'{}' on {}",
                                lsl.call<const char*>("lsl_get_name", found.at(index)),
                                lsl.call<const char*>("lsl_get_hostname", found.at(index))));
  }
  if (streams.size() == 1) return streams.front();
  throw DeviceError(
      streams.empty()
          ? fmt::format(
                "there is no Lab Streaming Layer stream {}. Start the tracker's LSL program.",
                name ? "named '" + *name + "'" : "of type Gaze")
          : fmt::format("there are several gaze streams: {}. Give yours a name of its own, and put "
                        "that in the rig as 'stream'.",
                        fmt::join(names, ", ")));
}

class LslSource : public GazeSource {
 public:
  LslSource(const LslGaze& plan, const Geometry& screen, const std::string& library)
      : lsl_(library), origin_(plan.origin) {
    const Liblsl::Handle stream = find_stream(lsl_, plan.stream);
    name_ = fmt::format("the LSL stream '{}' on {}",
                        lsl_.call<const char*>("lsl_get_name", stream.get()),
                        lsl_.call<const char*>("lsl_get_hostname", stream.get()));
    values_.resize(lsl_.call<std::int32_t>("lsl_get_channel_count", stream.get()));
    constexpr std::int32_t seconds_buffered = 5;
    inlet_ = lsl_.own(lsl_.call<void*>("lsl_create_inlet", stream.get(), seconds_buffered, 1, 0),
                      "lsl_destroy_inlet");
    const std::vector<Channel> channels = read_channels();
    plan.channels.empty() ? choose_by_type(channels) : choose_by_name(channels, plan.channels);
    if (unit_of(channels[eyes_.front()[0]], plan) == LslGaze::Unit::pixels)
      size_ = {1.0 * screen.columns, 1.0 * screen.rows};
    // Only the first estimate of the clocks' offset takes time.
    lsl_.call<double>("lsl_time_correction", inlet_.get(), reply_within, &error_);
    require_success();
    lsl_.call("lsl_open_stream", inlet_.get(), reply_within, &error_);
    require_success();
  }

  [[nodiscard]] std::string description() const override { return name_; }

  std::optional<Sample> read(Seconds patience) override {
    const auto stamp =
        lsl_.call<double>("lsl_pull_sample_d", inlet_.get(), values_.data(),
                          static_cast<std::int32_t>(values_.size()), patience.count(), &error_);
    require_success();
    if (stamp == 0) return std::nullopt;
    const Seconds time{
        stamp + lsl_.call<double>("lsl_time_correction", inlet_.get(), reply_within, &error_)};
    require_success();
    constexpr Seconds furthest{4e9};
    if (!(time > -furthest && time < furthest)) return std::nullopt;
    return Sample{instant_from(time), place()};
  }

 private:
  void require_success() const {
    if (error_ != 0)
      throw DeviceError(name_ +
                        " was found, but does not answer. Check its program, and the firewall.");
  }

  std::vector<Channel> read_channels() {
    void* full = lsl_.call<void*>("lsl_get_fullinfo", inlet_.get(), reply_within, &error_);
    require_success();
    const Liblsl::Handle description = lsl_.own(full, "lsl_destroy_streaminfo");
    const Liblsl::Handle xml =
        lsl_.own(lsl_.call<char*>("lsl_get_xml", full), "lsl_destroy_string");
    pugi::xml_document document;
    document.load_string(static_cast<const char*>(xml.get()));
    std::vector<Channel> channels;
    for (const pugi::xml_node& node :
         document.first_element_by_path("info/desc/channels").children("channel")) {
      const auto word = [&](const char* name) {
        return lower_case(trimmed(node.child_value(name)));
      };
      channels.push_back({word("label"), word("type"), word("eye"), word("unit")});
    }
    channels.resize(values_.size());
    return channels;
  }

  void choose_by_type(const std::vector<Channel>& channels) {
    const auto find = [&](std::string_view type,
                          std::string_view eye) -> std::optional<std::size_t> {
      for (std::size_t index = 0; index < channels.size(); ++index) {
        if (channels[index].type == type && channels[index].eye == eye) return index;
      }
      return std::nullopt;
    };
    for (const std::string_view eye : {"both", "", "left", "right"}) {
      const std::optional<std::size_t> x = find("screenx", eye);
      const std::optional<std::size_t> y = find("screeny", eye);
      if (!x || !y) continue;
      eyes_.push_back({*x, *y});
      confidences_.push_back(find("confidence", eye));
      if (eye != "left") break;
    }
    if (eyes_.empty()) throw no_channel("of the types ScreenX and ScreenY", channels);
  }

  void choose_by_name(const std::vector<Channel>& channels, const std::vector<std::string>& names) {
    const auto index_of = [&](const std::string& name) {
      for (std::size_t index = 0; index < channels.size(); ++index) {
        if (channels[index].label == lower_case(name) || std::to_string(index + 1) == name)
          return index;
      }
      throw no_channel("'" + name + "'", channels);
    };
    for (std::size_t index = 0; index < names.size(); index += 2) {
      eyes_.push_back({index_of(names[index]), index_of(names[index + 1])});
      const auto confidence = std::ranges::find_if(channels, [&](const Channel& channel) {
        return channel.type == "confidence" && channel.eye == channels[eyes_.back()[0]].eye;
      });
      confidences_.push_back(confidence != channels.end()
                                 ? std::optional<std::size_t>(confidence - channels.begin())
                                 : std::nullopt);
    }
  }

  [[nodiscard]] DeviceError no_channel(const std::string& wanted,
                                       const std::vector<Channel>& channels) const {
    std::vector<std::string> labels;
    labels.reserve(channels.size());
    for (const Channel& channel : channels)
      labels.push_back(channel.label.empty() ? std::to_string(labels.size() + 1) : channel.label);
    return DeviceError{
        fmt::format("{} has no channel {}. Give x and y in the rig as 'channels', from: {}.", name_,
                    wanted, fmt::join(labels, ", "))};
  }

  [[nodiscard]] LslGaze::Unit unit_of(const Channel& channel, const LslGaze& plan) const {
    if (plan.unit) return *plan.unit;
    if (channel.unit == "pixels" || channel.unit == "pixel" || channel.unit == "px")
      return LslGaze::Unit::pixels;
    if (channel.unit == "normalized") return LslGaze::Unit::normalized;
    throw DeviceError(
        name_ +
        " does not say that it is in pixels or normalized. Give that in the rig as 'unit'.");
  }

  /// The mean of the eyes that are seen.
  [[nodiscard]] std::optional<ScreenShare> place() const {
    ScreenShare sum;
    int seen = 0;
    for (std::size_t eye = 0; eye < eyes_.size(); ++eye) {
      const auto own =
          if_plausible({values_[eyes_[eye][0]] / size_.x, values_[eyes_[eye][1]] / size_.y});
      if (!own || (confidences_[eye] && !(values_[*confidences_[eye]] >= least_confidence)))
        continue;
      sum = {sum.x + own->x, sum.y + (origin_ == LslGaze::Origin::top_left ? own->y : 1 - own->y)};
      ++seen;
    }
    return seen > 0 ? std::optional(ScreenShare{sum.x / seen, sum.y / seen}) : std::nullopt;
  }

  Liblsl lsl_;
  LslGaze::Origin origin_;
  std::string name_;
  Liblsl::Handle inlet_;
  std::int32_t error_ = 0;
  std::vector<double> values_;
  /// For each eye, the channels of x and y, and of the confidence in them.
  std::vector<std::array<std::size_t, 2>> eyes_;
  std::vector<std::optional<std::size_t>> confidences_;
  /// Of the screen, in the stream's unit.
  ScreenShare size_{1, 1};
};

}  // namespace

std::unique_ptr<GazeSource> connect_lsl_gaze(const LslGaze& plan, const Geometry& screen,
                                             const std::string& liblsl) {
  return std::make_unique<LslSource>(plan, screen, liblsl);
}

}  // namespace limen
