#include "app/console/preview_tab.h"

#include <fmt/format.h>
#include <imgui.h>

#include <algorithm>
#include <utility>

#include "app/console/widgets.h"
#include "app/session/responder.h"

namespace limen {
namespace {

/// A wait with no limit is shown for this long.
constexpr Seconds waiting{0.5};

int length_of(const Epoch& epoch, Hertz refresh) {
  return epoch.frames
      .value_or(epoch.limit.value_or(Frames{static_cast<int>(waiting.count() * refresh.value)}))
      .value;
}

bool slider(const char* label, int& value, int least, int most) {
  ImGui::SetNextItemWidth(scaled(150));
  const bool moved = ImGui::SliderInt(label, &value, least, most);
  value = std::clamp(value, least, most);
  return moved;
}

std::string values_text(const Trial& trial) {
  std::vector<std::string> parts{trial.block_name + " block"};
  for (const auto& [name, value] : trial.values) {
    const std::optional<double> number = number_of(value);
    if (value != Value{})
      parts.push_back(name + ' ' + (number ? fmt::format("{:.4g}", *number) : text_of(value)));
  }
  return fmt::to_string(fmt::join(parts, ", "));
}

}  // namespace

void PreviewTab::close() {
  view_.reset();
  version_ = -1;
}

void PreviewTab::plan(const Workspace& workspace) {
  // The screening has not been, so a level that can be seen stands in for its result.
  const Protocol& protocol = *workspace.protocol;
  const std::optional<double> level =
      protocol.screening ? std::optional(std::min(0.35, protocol.paradigm->ceiling()))
                         : std::nullopt;
  trial_ = Schedule(protocol, {}, {}).plan(place_, workspace.rig.refresh, level);
  view_->prepare(*trial_);
}

void PreviewTab::draw(const Workspace& workspace) {
  const Protocol& protocol = *workspace.protocol;
  bool changed = std::exchange(version_, workspace.version) != workspace.version;
  if (changed) view_.emplace(workspace.rig, static_cast<int>(scaled(960)));
  changed |= slider("session", place_.session, 1, static_cast<int>(protocol.sessions.size()));
  ImGui::SameLine();
  changed |= slider("block", place_.block, 1,
                    static_cast<int>(protocol.session(place_.session).blocks.size()));
  ImGui::SameLine();
  changed |= slider("trial", place_.slot, 1, protocol.block(place_).trials);
  if (changed) plan(workspace);
  const Trial& trial = *trial_;
  ImGui::SameLine();
  if (button(playing_since_ ? "Stop (F5)###play" : "Play (F5)###play"))
    playing_since_ = playing_since_ ? std::nullopt : std::optional(ImGui::GetTime());

  for (const auto& [label, step] : {std::pair{"< (F6)", -1}, {"> (F7)", 1}}) {
    ImGui::SameLine();
    if (button(label)) frame_ += step;
  }

  int frames = 0;
  for (const Epoch& epoch : trial.epochs) {
    ImGui::SameLine();
    if (frames == 0) ImGui::NewLine();
    if (button(epoch.name.c_str())) frame_ = frames;
    frames += length_of(epoch, trial.refresh);
  }
  frames = std::max(1, frames);
  if (playing_since_)
    frame_ = static_cast<int>((ImGui::GetTime() - *playing_since_) * trial.refresh.value) % frames;
  frame_ = std::clamp(frame_, 0, frames - 1);
  std::size_t epoch = 0;
  int within = frame_;
  while (within >= length_of(trial.epochs[epoch], trial.refresh))
    within -= length_of(trial.epochs[epoch++], trial.refresh);
  const Epoch& now = trial.epochs[epoch];
  ImGui::SameLine();
  paragraph(now.frames ? fmt::format("{}: frame {} of {}, at {:.0f} ms", now.name, within + 1,
                                     now.frames->value, 1000 * frame_ / trial.refresh.value)
                       : now.name + ": until an answer");
  ImGui::SetNextItemWidth(-1);
  ImGui::SliderInt("##frame", &frame_, 0, frames - 1, "frame %d");
  aside(values_text(trial));
  const ImVec2 room = ImGui::GetContentRegionAvail();
  const Geometry& screen = workspace.rig.geometry;
  view_->show(
      {epoch, {within}, Responder(trial).controls(epoch)},
      std::max(scaled(400), std::min(room.x, room.y * static_cast<float>(screen.width.value /
                                                                         screen.height.value))));
}

}  // namespace limen
