#include <fmt/core.h>
#include <stb_image_write.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "app/commands/commands.h"
#include "app/commands/printing/output.h"
#include "app/data/files.h"
#include "app/devices/window_station.h"
#include "app/session/stage.h"
#include "app/store/observer_file.h"
#include "app/store/write_file.h"
#include "stimuli/render/canvas.h"

namespace limen {
namespace {

namespace fs = std::filesystem;

std::string png_from(const Image& image) {
  std::string png;
  const auto append = [](void* to, void* bytes, int size) {
    static_cast<std::string*>(to)->append(static_cast<const char*>(bytes), size);
  };
  // Trying every filter on every row takes most of the time, and saves little.
  stbi_write_force_png_filter = 0;
  if (stbi_write_png_to_func(append, &png, image.columns, image.rows, 3, image.rgb.data(), 0) ==
      0) {
    throw std::runtime_error("a frame could not be encoded");
  }
  return png;
}

fs::path frame_path(const fs::path& folder, int frame) {
  return folder / fmt::format("frame-{:04}.png", frame);
}

Json described(const StoredTrial& stored, int number) {
  Json json{{"trial", number}};
  // A voided trial has no row.
  for (const Row& row : stored.row.rows) {
    for (std::size_t column = 0; column < row.size(); ++column)
      json[stored.row.columns[column]] = json_from(row[column]);
  }
  json["voided"] = stored.row.rows.empty();
  json.update(json_from(stored.trial));
  json["display"] = json_from(stored.run.rig);
  json["display"].update(json_from(stored.run.station.geometry));
  return json;
}

/// Each timed epoch whole, even if the run ended before it, and the wait as its first frame.
std::vector<Frame> planned_frames(const StoredTrial& stored) {
  const std::vector<Frame> shown = stored.frames();
  std::vector<Frame> frames;
  std::size_t onset = 0;
  for (std::size_t epoch = 0; epoch < stored.trial.epochs.size(); ++epoch) {
    const int lasted = epoch < stored.shown.size() ? stored.shown[epoch].value : 0;
    for (int within = 0; within < stored.trial.epochs[epoch].frames.value_or(Frames{1}).value;
         ++within) {
      frames.push_back(within < lasted ? shown[onset + within]
                                       : Frame{epoch,
                                               {within},
                                               {.dial = stored.controls.back().controls.dial,
                                                .after_error = !stored.correct}});
    }
    onset += lasted;
  }
  return frames;
}

void number_epochs(const std::vector<Frame>& frames, Json& epochs) {
  std::ptrdiff_t first = 0;
  for (std::size_t epoch = 0; epoch < epochs.size(); ++epoch) {
    const std::ptrdiff_t count = std::ranges::count(frames, epoch, &Frame::epoch);
    epochs[epoch].update({{"first_frame", first}, {"frames", count}});
    first += count;
  }
}

void write_frames(const StoredTrial& stored, const std::vector<Frame>& frames,
                  const fs::path& folder) {
  Stage stage(stored.trial);
  const Canvas canvas(stored.run.station.geometry);
  Renderer renderer(stored.run.station.geometry, stored.run.rig.gamma);
  renderer.prepare(stage.trial().scenes());
  int written = 0;
  Image previous;
  std::string png;
  for (const Frame& frame : frames) {
    renderer.draw(stage.scene(frame), stage.moment(frame));
    if (Image image = renderer.read_pixels(); image != previous) {
      png = png_from(image);
      previous = std::move(image);
    }
    write_file(frame_path(folder, written++), png);
  }
  // Frames of a longer trial must not be left to pass for this one's.
  while (remove(frame_path(folder, written))) ++written;
}

bool asked_to_stop(Station& station) {
  while (const std::optional<InputEvent> event = station.poll()) {
    if (event->kind == InputEvent::Kind::quit ||
        (event->kind == InputEvent::Kind::key_down && event->key == Key::escape))
      return true;
  }
  return false;
}

void show(const StoredTrial& stored) {
  Trial trial = stored.trial;
  // With nothing to answer, the mouse stays free.
  trial.answers.clear();
  trial.dial.reset();
  Stage stage(trial);
  Rig rig = stored.run.rig;
  rig.geometry = stored.run.station.geometry;
  rig.refresh = trial.refresh;
  prepare_for_windows(rig.monitor);
  WindowStation station(rig, Window::Mode::preview, "REPLAY",
                        has_tones(trial) ? speaker_if_any([](const std::string& warning) {
                          fmt::print(stderr, "{}\n", warning);
                        })
                                         : nullptr);
  station.prepare(stage.trial());
  std::vector<Frame> frames = stored.frames();
  frames.push_back({trial.epochs.size(), {0}, stored.controls.back().controls});
  for (const Frame& frame : frames) {
    station.show(stage.scene(frame), stage.moment(frame));
    if (asked_to_stop(station)) return;
  }
  station.drain();
}

}  // namespace

void replay(const ReplayOptions& options) {
  const StoredTrial stored = ObserverFile(require_observer_file(options.file)).trial(options.trial);
  Json json = described(stored, options.trial);
  std::string result =
      fmt::format("Trial {} is from session {}{}, block {} ({}).", options.trial,
                  stored.trial.place.session, stored.row.rows.empty() ? " (voided)" : "",
                  stored.trial.place.block, stored.trial.block_name);
  if (options.out) {
    const fs::path folder = *options.out;
    require_folder("--out", folder);
    require_free(folder / "trial.json", options.force);
    require_free(frame_path(folder, 0), options.force);
    const std::vector<Frame> frames = options.as_shown ? stored.frames() : planned_frames(stored);
    write_frames(stored, frames, folder);
    number_epochs(frames, json["epochs"]);
    write_file(folder / "trial.json", json.dump(2) + '\n');
    result += fmt::format(" Wrote {} and trial.json to {}.", counted(frames.size(), "frame"),
                          folder.string());
  } else {
    show(stored);
  }
  options.json ? print_json(json) : fmt::print("{}\n", result);
}

}  // namespace limen
