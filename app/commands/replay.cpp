#include <fmt/core.h>
#include <stb_image_write.h>

#include <nlohmann/json.hpp>

#include "app/commands/commands.h"
#include "app/commands/output.h"
#include "app/data/files.h"
#include "app/devices/window_station.h"
#include "app/session/trial_loop.h"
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

int write_frames(const StoredTrial& stored, const fs::path& folder) {
  const Trial& trial = stored.trial;
  const Canvas canvas(stored.run.station.geometry);
  Renderer renderer(stored.run.station.geometry, stored.run.rig.gamma);
  renderer.prepare(trial.scenes());
  int written = 0;
  Image previous;
  std::string png;
  for (std::size_t index = 0; index < trial.epochs.size(); ++index) {
    const Epoch& epoch = trial.epochs[index];
    for (int frame = 0; frame < epoch.frames.value_or(Frames{1}).value; ++frame) {
      renderer.draw(epoch.scene_for(!stored.correct), trial.moment(index, {frame}));
      if (Image image = renderer.read_pixels(); image != previous) {
        png = png_from(image);
        previous = std::move(image);
      }
      write_file(frame_path(folder, written++), png);
    }
  }
  // Frames of a longer trial must not be left to pass for this one's.
  for (int stale = written; remove(frame_path(folder, stale));) ++stale;
  return written;
}

void show(const StoredTrial& stored) {
  Trial trial = stored.trial;
  trial.epochs.resize(stored.shown.size());
  for (std::size_t index = 0; index < trial.epochs.size(); ++index) {
    Epoch& epoch = trial.epochs[index];
    epoch = {epoch.name, stored.shown[index], epoch.scene_for(!stored.correct)};
  }
  Rig rig = stored.run.rig;
  rig.geometry = stored.run.station.geometry;
  rig.refresh = trial.refresh;
  WindowStation station(rig, Window::Mode::preview, "REPLAY");
  TrialLoop(station, TrialLoop::Focus::ignored).present(trial);
}

}  // namespace

void replay(const ReplayOptions& options) {
  const StoredTrial stored = ObserverFile(require_observer_file(options.file)).trial(options.trial);
  const Json json = described(stored, options.trial);
  std::string result =
      fmt::format("Trial {} is from session {}{}, block {} ({}).", options.trial,
                  stored.trial.place.session, stored.row.rows.empty() ? " (voided)" : "",
                  stored.trial.place.block, stored.trial.block_name);
  if (options.out) {
    const fs::path folder = *options.out;
    require_folder("--out", folder);
    require_free(folder / "trial.json", options.force);
    require_free(frame_path(folder, 0), options.force);
    const int frames = write_frames(stored, folder);
    write_file(folder / "trial.json", json.dump(2) + '\n');
    result +=
        fmt::format(" Wrote {} and trial.json to {}.", counted(frames, "frame"), folder.string());
  } else {
    show(stored);
  }
  options.json ? print_json(json) : fmt::print("{}\n", result);
}

}  // namespace limen
