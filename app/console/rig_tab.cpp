#include "app/console/rig_tab.h"

#include <fmt/format.h>
#include <imgui.h>

#include <array>
#include <utility>

#include "app/console/widgets.h"
#include "app/study/rig_warnings.h"

namespace limen {

void RigTab::start(const Workspace& workspace, const std::vector<std::string>& words) {
  transcript_ = fmt::format("$ limen {}\n", fmt::join(words, " "));
  command_.emplace(workspace.with_rig(words));
}

void RigTab::update(Workspace& workspace) {
  if (!command_) return;
  const bool ended = command_->status().has_value();
  const std::string more = command_->take_output() + command_->take_errors();
  transcript_ += more;
  grown_ = grown_ || !more.empty();
  if (!ended) return;
  command_.reset();
  workspace.refresh();
}

void RigTab::draw(Workspace& workspace) {
  const Rig& rig = workspace.rig;
  const Geometry& screen = rig.geometry;
  paragraph(workspace.has_own_rig ? rig.source.name
                                  : "There is no rig yet. Pilots use the reference rig.");
  aside(fmt::format(
      "Monitor {}: {} × {} pixels at {:g} Hz, {:g} cm wide at {:g} cm. {:g} to {:g} cd/m², gamma "
      "{}.",
      rig.monitor, screen.columns, screen.rows, rig.refresh.value, screen.width.value,
      screen.distance.value, rig.gamma.black().value, rig.gamma.white().value, rig.gamma_source()));
  if (const auto age = calibration_age_warning(rig, today())) alert(*age);

  if (button("1. Describe the display (F5)", !busy() && (!workspace.has_own_rig || replace_)))
    start(workspace, std::exchange(replace_, false)
                         ? std::vector<std::string>{"rig", "new", "--force"}
                         : std::vector<std::string>{"rig", "new"});
  if (workspace.has_own_rig) {
    ImGui::SameLine();
    ImGui::Checkbox("Replace this rig and its calibration", &replace_);
  }
  constexpr std::array meters{"typed", "spotread", "ls-100", "ls-110", "pr-655", "pr-670"};
  const bool serial = meter_ >= 2;
  if (button("2. Calibrate (F6)", !busy() && workspace.has_own_rig)) {
    std::vector<std::string> words{"rig", "calibrate", "--meter", meters.at(meter_)};
    if (serial) words.push_back("--port=" + port_);
    start(workspace, words);
  }
  ImGui::SameLine();
  ImGui::SetNextItemWidth(scaled(130));
  ImGui::Combo("meter", &meter_, meters.data(), meters.size());
  if (serial) {
    ImGui::SameLine();
    text_field("port", "", port_, scaled(220));
  }
  if (button("3. Test (F7)", !busy())) start(workspace, {"rig", "test"});
  ImGui::SameLine();
  if (button("Test with the photodiode patch (F8)", !busy()))
    start(workspace, {"rig", "test", "--photodiode"});

  begin_pane("transcript", 0, busy() ? -ImGui::GetFrameHeightWithSpacing() : 0, true);
  paragraph(transcript_);
  const bool grown = std::exchange(grown_, false);
  if (grown) ImGui::SetScrollHereY(1);
  end_pane();
  if (!busy()) return;
  if (grown) ImGui::SetKeyboardFocusHere();
  if (text_field("##answer", "Answer here, and press Return", typed_, scaled(400))) {
    transcript_ += typed_ + '\n';
    command_->send(std::exchange(typed_, "") + '\n');
  }
  ImGui::SameLine();
  if (button("Stop (F9)")) command_->terminate();
}

}  // namespace limen
