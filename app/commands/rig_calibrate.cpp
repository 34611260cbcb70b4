#include <fmt/chrono.h>
#include <fmt/core.h>

#include <iostream>
#include <nlohmann/json.hpp>

#include "app/commands/commands.h"
#include "app/commands/printing/output.h"
#include "app/devices/window_station.h"
#include "app/rig/photometry.h"
#include "app/rig/rig_file.h"
#include "app/store/paths.h"
#include "app/store/write_file.h"
#include "paradigms/input/quantities.h"

namespace limen {
namespace {

namespace fs = std::filesystem;

/// As a share of the range. Past this, a reading is wrong or the display is not steady.
constexpr double greatest_error = 0.03;

/// Its gamma is about to be replaced, so that may be missing or broken.
Rig uncalibrated(const Source& source, const fs::path& folder) {
  const auto lines = [](const std::string& text) { return std::ranges::count(text, '\n'); };
  const std::string gamma =
      "gamma: {source: assumed, exponent: 1, black: 0 cd/m2, white: 255 cd/m2}\n";
  // Refusals must still name the file's own lines.
  const auto lost =
      std::max<std::ptrdiff_t>(0, lines(source.text) - lines(with_gamma(source, gamma)));
  return parse_rig({source.name, with_gamma(source, gamma + std::string(lost, '\n'))}, folder);
}

std::unique_ptr<PatchReader> open_reader(const std::string& meter,
                                         const RigCalibrateOptions& options) {
  const bool serial = meter != "typed" && meter != "spotread";
  if (serial != options.port.has_value()) {
    throw InputError(
        {"--port"}, serial ? "a serial meter needs it" : "it is only for a serial meter",
        serial ? "Give one such as /dev/ttyUSB0" : "Name the meter with --meter, or leave it out");
  }
  if (meter != "spotread" && !options.spotread_arguments.empty()) {
    throw InputError({options.spotread_arguments.front()}, "only spotread takes arguments",
                     "Give a CSV file as --readings, and a meter as --meter");
  }
  if (std::ranges::any_of(options.spotread_arguments,
                          [](const std::string& word) { return word == "-eb" || word == "-ew"; }))
    throw InputError({"spotread"}, "-eb and -ew give relative readings, not cd/m2",
                     "Leave them out");
  const Seconds settle = read_seconds(Setting::of_option("--settle", options.settle));
  if (meter == "typed") return options.readings && !options.meter ? nullptr : typed_reader();
  if (meter == "spotread") return meter_reader(open_spotread(options.spotread_arguments), settle);
  return meter_reader(
      meter.starts_with("ls") ? open_minolta(*options.port) : open_photo_research(*options.port),
      settle);
}

class Calibrator {
 public:
  explicit Calibrator(const RigCalibrateOptions& options)
      : options_(options), path_(options.rig ? fs::path(*options.rig) : saved_rig_path()) {
    if (!exists(path_))
      throw InputError({path_.string()}, "there is no rig to calibrate",
                       "Make one with 'limen rig new'");
    source_ = read_yaml_source(path_);
  }

  void run() {
    const Rig rig = uncalibrated(source_, path_.parent_path());
    const Names meters{"typed", "spotread", "ls-100", "ls-110", "pr-655", "pr-670"};
    const std::string meter(
        meters[Setting::of_option("--meter", options_.meter.value_or("typed")).one_of(meters)]);
    if (options_.check) return check(meter);
    calibration_ = {
        .date = options_.date ? read_date(Setting::of_option("--date", *options_.date)) : today(),
        .ramp = ramp_now(rig),
        .meter = options_.readings
                     ? "readings from a file" + (options_.meter ? ", checked with " + meter : "")
                     : meter};
    if (calibration_.date > today())
      throw InputError({"--date"}, "it has not come yet", "Give the day of the readings");
    if (options_.readings) take(read_readings(fs::path(*options_.readings)), *options_.readings);
    const std::unique_ptr<PatchReader> reader = open_reader(meter, options_);
    warn_of_ramp();
    if (reader && meter != "typed" && !options_.aimed) await_aim(rig);
    if (reader) measure(rig, *reader, options_.levels.value_or(meter == "typed" ? 17 : 33));
    const std::string text = with_gamma(source_, gamma_lines(calibration_, readings_));
    static_cast<void>(parse_rig({source_.name, text}, path_.parent_path()));
    const fs::path earlier = save_rig(path_, text).value_or("");
    options_.json ? print_json(as_json()) : print(earlier);
  }

 private:
  static Ramp ramp_now(const Rig& rig) {
    const std::vector<Monitor> monitors = find_monitors();
    return rig.monitor <= std::ssize(monitors)
               ? monitors[rig.monitor - 1].ramp.value_or(Ramp::linear())
               : Ramp::linear();
  }

  /// Of the rig as it stands, which is not changed.
  void check(const std::string& meter) {
    const Rig rig = read_rig(path_);
    const std::unique_ptr<PatchReader> reader = open_reader(meter, options_);
    if (meter != "typed" && !options_.aimed) await_aim(uncalibrated(source_, path_.parent_path()));
    readings_ = {{0, rig.gamma.black()}, {GammaCurve::top_level, rig.gamma.white()}};
    {
      WindowStation station(rig, Window::Mode::exact, "");
      linearity_ = measure_linearity(station, *reader, rig.gamma);
    }
    options_.json ? print_json({{"rig", path_.string()}, {"linearity_error", linearity_.error}})
                  : fmt::print("{}\nThe linearity error is {:.2f}% of the range.\n",
                               linearity_table(), 100 * linearity_.error);
    if (linearity_.error > greatest_error)
      throw std::runtime_error(
          "the calibration no longer holds. Calibrate again, without --check.");
  }

  static void await_aim(const Rig& rig) {
    std::cerr << "Aim the meter at the white patch, and press the space bar.\n";
    WindowStation station(rig, Window::Mode::exact, "");
    show_target(station);
  }

  void warn_of_ramp() const {
    if (calibration_.ramp.matches(Ramp::linear())) return;
    std::cerr << "The video card's ramp is not linear, and runs will need it just as it is now. If "
                 "that is night light, turn it off and calibrate again.\n";
  }

  void take(const Readings& readings, const std::string& source) {
    readings_ = readings;
    if (constexpr Luminance brightest{10'000}; readings_.back().luminance > brightest)
      throw InputError(
          {source},
          fmt::format("white reads {:g}, which no monitor gives", readings_.back().luminance.value),
          "Give luminances in cd/m2");
    misfit_ = worst_left_out(readings_);
    if (misfit_.error <= greatest_error) return;
    throw InputError(
        {source},
        fmt::format(
            "the reading at level {} is out of line with its neighbours, by {:.1f}% of the range",
            misfit_.level, 100 * misfit_.error),
        "Check it and those beside it, or measure more levels");
  }

  void measure(Rig rig, PatchReader& reader, int levels) {
    Readings taken;
    try {
      if (readings_.empty()) {
        WindowStation station(rig, Window::Mode::exact, "");
        measure_levels(station, reader, levels, taken);
        take(checked(taken, "the readings"), "the readings");
      }
      rig.gamma = GammaCurve::through(readings_, rig.gamma.bits());
      WindowStation station(rig, Window::Mode::exact, "");
      linearity_ = measure_linearity(station, reader, rig.gamma);
      calibration_.linearity_error = linearity_.error;
      if (!ramp_now(rig).matches(calibration_.ramp))
        throw std::runtime_error(
            "the video card's ramp changed during the readings. Turn off night light, and start "
            "again.");
      if (linearity_.error > greatest_error) {
        std::cerr << linearity_table();
        throw std::runtime_error(fmt::format(
            "measured through the correction, the display is off by {:.1f}% of its range. Let it "
            "warm up for half an hour, turn off its dynamic contrast, and start again.",
            100 * linearity_.error));
      }
    } catch (const std::exception&) {
      // Under two ramps, the readings are of no one display.
      if (!ramp_now(rig).matches(calibration_.ramp)) taken.clear();
      std::cerr << "\nThe rig keeps its earlier calibration." << rescue(taken) << '\n';
      throw;
    }
  }

  /// Readings take long to get, and one bad one need not waste the others.
  [[nodiscard]] std::string rescue(const Readings& taken) const {
    if (taken.empty()) return "";
    std::string csv = "level,luminance\n";
    for (const auto& [level, luminance] : taken)
      csv += fmt::format("{},{}\n", level, luminance.value);
    const fs::path path = path_.parent_path() / fmt::format("readings-{:%Y%m%d-%H%M%S}.csv",
                                                            fmt::localtime(std::time(nullptr)));
    write_file(path, csv);
    return fmt::format(
        " What was read is in {}, which you can mend and give as --readings, with --meter to check "
        "it.",
        path.string());
  }

  [[nodiscard]] std::string linearity_table() const {
    std::vector<std::vector<std::string>> rows{
        {"wanted (cd/m2)", "measured", "error (% of range)"}};
    const Luminance range = readings_.back().luminance - readings_.front().luminance;
    for (const auto& [wanted, measured] : linearity_.steps)
      rows.push_back({fixed(wanted.value, 2), fixed(measured.value, 2),
                      fixed(100 * (measured - wanted).value / range.value, 2)});
    return table("rrr", rows);
  }

  [[nodiscard]] Json as_json() const {
    Json json{{"rig", path_.string()},
              {"date", iso_text(calibration_.date.value())},
              {"black", readings_.front().luminance.value},
              {"white", readings_.back().luminance.value},
              {"leave_one_out_error", misfit_.error},
              {"linearity_error", or_null(calibration_.linearity_error)}};
    for (const auto& [level, luminance] : readings_)
      json["readings"].push_back({{"level", level}, {"luminance", luminance.value}});
    return json;
  }

  void print(const fs::path& earlier) const {
    fmt::print("{}, from black at {:g} cd/m2 to white at {:g}.\n",
               counted(readings_.size(), "reading"), readings_.front().luminance.value,
               readings_.back().luminance.value);
    fmt::print("Each, left out, is predicted to within {:.2f}% of the range (worst at level {}).\n",
               100 * misfit_.error, misfit_.level);
    if (calibration_.linearity_error) {
      fmt::print("\n{}\nThe linearity error is {:.2f}% of the range.\n", linearity_table(),
                 100 * linearity_.error);
    } else {
      fmt::print("The correction has not been measured. To do that, add --meter.\n");
    }
    fmt::print("Saved in {}. The earlier rig is in {}.\n", path_.string(), earlier.string());
  }

  const RigCalibrateOptions& options_;
  fs::path path_;
  Source source_;
  Calibration calibration_;
  Readings readings_;
  Misfit misfit_;
  Linearity linearity_;
};

}  // namespace

void rig_calibrate(const RigCalibrateOptions& options) { Calibrator(options).run(); }

}  // namespace limen
