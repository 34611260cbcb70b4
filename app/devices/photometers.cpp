#include "app/devices/photometers.h"

#include <fmt/format.h>

#include <boost/algorithm/string/classification.hpp>
#include <boost/algorithm/string/split.hpp>
#include <map>
#include <thread>

#include "app/devices/station.h"
#include "paradigms/input/text.h"

namespace limen {
namespace {

using namespace std::chrono_literals;

std::vector<std::string> fields_of(const std::string& reply, const char* separators) {
  std::vector<std::string> fields;
  boost::split(fields, reply, boost::is_any_of(separators), boost::token_compress_on);
  return fields;
}

/// A wrong baud rate makes bytes that a terminal would obey.
std::string printable(std::string reply) {
  std::ranges::replace_if(
      reply, [](char byte) { return byte < ' ' || byte > '~'; }, '?');
  return reply.substr(0, 200);
}

DeviceError nonsense(std::string_view meter, const std::string& reply) {
  return DeviceError{fmt::format(
      "{} replied '{}', which limen does not understand. Check the cable and the kind of meter.",
      meter, printable(reply))};
}

class Spotread : public Photometer {
 public:
  Spotread(const std::vector<std::string>& arguments, Seconds patience) : patience_(patience) {
    command_.insert(command_.end(), arguments.begin(), arguments.end());
  }

  // Its exit status is 0 after some failures, so only a result line is success.
  Luminance read() override {
    Link link = Link::program(command_);
    const Instant deadline = after(Clock::now(), patience_);
    std::string last = "nothing";
    std::optional<std::string> diagnosis;
    while (const std::optional<std::string> line = link.read_line(deadline - Clock::now())) {
      const auto has = [&](const char* words) { return line->find(words) != std::string::npos; };
      if (constexpr std::string_view result = "Result is XYZ:"; has(result.data())) {
        const auto xyz = fields_of(trimmed(line->substr(line->find(result) + result.size())), " ,");
        const std::optional<double> y = xyz.size() >= 3 ? number_from(xyz[1]) : std::nullopt;
        if (!y) throw nonsense("spotread", *line);
        // It must be left to let go of the instrument.
        while (link.read_line(std::min<Seconds>(2s, deadline - Clock::now()))) {
        }
        return {*y};
      }
      if (has("needs a calibration")) {
        throw DeviceError(
            "the instrument needs calibrating. Run 'spotread -e -O' once, do as it says, and start "
            "again.");
      }
      last = "'" + printable(*line) + "'";
      if (has("Diagnostic:")) diagnosis = last;
      if (has("read failed") || has("fatal error")) break;
    }
    throw DeviceError(fmt::format(
        "spotread gave no reading, and said {}. Check that 'spotread -e' works by itself.",
        diagnosis.value_or(last)));
  }

 private:
  // Emissive and absolute; one reading, at once; no calibration unless it is needed.
  std::vector<std::string> command_{"env", "ARGYLL_NOT_INTERACTIVE=1", "spotread", "-e", "-O",
                                    "-N"};
  Seconds patience_;
};

class Minolta : public Photometer {
 public:
  Minolta(const std::filesystem::path& port, Seconds patience)
      : link_(Link::serial(port, 4800, Link::Framing::seven_even_two)), patience_(patience) {
    ask("MDS,04");  // Absolute luminance.
  }

  Luminance read() override {
    const std::string reply = ask("MES");
    // "OK00", a comma, letters for the mode, and the number.
    const std::size_t start = reply.find_first_of("-.0123456789", reply.find_first_of(", "));
    const auto luminance =
        start != std::string::npos ? number_from(reply.substr(start)) : std::nullopt;
    if (!luminance || printable(reply) != reply) throw nonsense(name, reply);
    if (reply.find('f') != std::string::npos)
      throw DeviceError("the Minolta reads in foot-lamberts. Set its switch to cd/m2.");
    return {*luminance};
  }

 private:
  static constexpr std::string_view name = "the Minolta";

  std::string ask(const std::string& command) {
    static const std::map<std::string, std::string_view> errors{
        {"ER00", "it does not know the command. Check that it is an LS-100 or LS-110"},
        {"ER01", "a setting is wrong. Switch it off, and on again while holding F"},
        {"ER10", "the light is over its measuring range. Turn the monitor down"},
        {"ER11", "a value in its memory is wrong. Set it to PRESET and ABS."},
        {"ER19", "the value is over its display's range. Set it to PRESET and ABS."},
        {"ER20", "its memory has failed. It needs repair"},
        {"ER30", "its battery is flat. Replace it"}};
    std::this_thread::sleep_for(100ms);
    link_.discard_input();
    link_.write(command + "\r\n");
    const std::optional<std::string> reply = link_.read_line(patience_);
    if (!reply) {
      throw NoReply(
          "the Minolta did not reply. Check the cable, and switch it off, and on again while "
          "holding F.");
    }
    const std::string code = fields_of(*reply, ", ").front();
    if (errors.contains(code))
      throw DeviceError(fmt::format("{} says {}: {}.", name, code, errors.at(code)));
    if (code != "OK" && code != "OK00") throw nonsense(name, *reply);
    return *reply;
  }

  Link link_;
  Seconds patience_;
};

class PhotoResearch : public Photometer {
 public:
  PhotoResearch(const std::filesystem::path& port, Seconds patience)
      : link_(Link::serial(port, 9600, Link::Framing::eight_none_one)), patience_(patience) {
    // It may still be in remote mode, where it would not know the word.
    link_.write("Q");
    std::this_thread::sleep_for(500ms);
    if (const std::string reply = ask("PHOTO", patience / 4); reply != "REMOTE MODE")
      throw nonsense(name, reply);
    // Candelas, not foot-lamberts, which a reading would not tell apart.
    require_success(ask("SU1\r", patience / 4));
  }
  PhotoResearch(const PhotoResearch&) = delete;
  PhotoResearch& operator=(const PhotoResearch&) = delete;
  ~PhotoResearch() override { static_cast<void>(link_.try_write("Q")); }

  Luminance read() override {
    const std::string reply = ask("M2\r", patience_);
    require_success(reply);
    // Status, the kind of quantity (0 for luminance), X, Y and Z.
    const std::vector<std::string> fields = fields_of(reply, ", ");
    const bool is_luminance = fields.size() == 5 && number_from(fields[1]) == 0;
    const auto luminance = is_luminance ? number_from(fields[3]) : std::nullopt;
    if (!luminance) throw nonsense(name, reply);
    return {*luminance};
  }

 private:
  static constexpr std::string_view name = "the Photo Research meter";

  std::string ask(std::string_view command, Seconds patience) {
    link_.discard_input();
    // It loses characters that come faster.
    for (const char& character : command) {
      link_.write({&character, 1});
      std::this_thread::sleep_for(50ms);
    }
    const std::optional<std::string> reply = link_.read_line(patience);
    if (!reply)
      throw NoReply(fmt::format("{} did not reply. Check the cable, and that it is on.", name));
    return *reply;
  }

  static void require_success(const std::string& reply) {
    static const std::map<double, std::string_view> errors{
        {-1, "the light is not steady. Set its sync mode to the monitor's rate"},
        {-2, "the light is too bright. Use a smaller aperture"},
        {-3, "it cannot sync to the light. Set its sync mode to the monitor's rate, or off"},
        {-8,
         "the light is too dim to measure. Use a larger aperture or, for black, enter it by hand"}};
    const std::optional<double> status = number_from(fields_of(reply, ", ").front());
    if (!status) throw nonsense(name, reply);
    if (*status == 0) return;
    throw DeviceError(
        fmt::format("{} gave error {:g}: {}.", name, *status,
                    errors.contains(*status) ? errors.at(*status) : "see its manual"));
  }

  Link link_;
  Seconds patience_;
};

}  // namespace

std::unique_ptr<Photometer> open_spotread(const std::vector<std::string>& arguments,
                                          Seconds patience) {
  return std::make_unique<Spotread>(arguments, patience);
}

std::unique_ptr<Photometer> open_minolta(const std::filesystem::path& port, Seconds patience) {
  return std::make_unique<Minolta>(port, patience);
}

std::unique_ptr<Photometer> open_photo_research(const std::filesystem::path& port,
                                                Seconds patience) {
  return std::make_unique<PhotoResearch>(port, patience);
}

}  // namespace limen
