#include "app/console/home.h"

#include <SDL_misc.h>
#include <fmt/chrono.h>
#include <imgui.h>

#include <algorithm>
#include <utility>

#include "app/console/widgets.h"

namespace limen {
namespace {

/// A row that can be chosen, with any text on it.
bool choice(const std::string& id, const std::string& words, bool chosen,
            ImGuiSelectableFlags flags = 0) {
  ImGui::PushID(id.c_str());
  const float start = ImGui::GetCursorPosX();
  const bool clicked = ImGui::Selectable("##choice", chosen, flags);
  ImGui::SameLine();
  ImGui::SetCursorPosX(start);
  ImGui::TextUnformatted(words.c_str());
  ImGui::PopID();
  return clicked;
}

void draw_session(const Workspace::Observer& observer, int session) {
  const auto& logs = observer.sessions;
  const auto last = std::find_if(logs.rbegin(), logs.rend(),
                                 [&](const SessionLog& log) { return log.session == session; });
  if (last == logs.rend()) return ImGui::TextDisabled("-");
  if (last->void_reason) return ImGui::TextDisabled("voided");
  ImGui::TableSetBgColor(ImGuiTableBgTarget_CellBg, opaque(last->completed ? 0xCDEBDD : 0xFBE6BE));
  ImGui::TextUnformatted(
      (last->completed ? last->started.substr(0, 10) : counted(last->trials, "trial")).c_str());
}

}  // namespace

void Home::choose(const std::string& protocol) {
  workspace_.choose(protocol);
  selected_.clear();
  results_.reset();
}

void Home::draw_protocols() {
  heading("limen");
  aside("Protocol");
  if (text_field("##path", "Path of your own", path_, -1) && !trimmed(path_).empty())
    choose(trimmed(path_));
  for (const std::string& name : std::vector(workspace_.protocols)) {
    if (choice(name, std::filesystem::path(name).filename().string(), name == workspace_.chosen))
      choose(name);
  }
  ImGui::Spacing();
  if (button("Read again")) workspace_.refresh();
  ImGui::Spacing();
  aside("Data: " + workspace_.data.string());
}

void Home::draw_observers() {
  const Protocol& protocol = *workspace_.protocol;
  // Dear ImGui's tables have 64 columns at most.
  const int sessions = std::min(60, static_cast<int>(protocol.sessions.size()));
  if (workspace_.observers.empty()) return aside("Nobody has been run yet.");
  if (!ImGui::BeginTable("observers", sessions + 3,
                         ImGuiTableFlags_SizingFixedFit | ImGuiTableFlags_BordersInnerH |
                             ImGuiTableFlags_PadOuterX | ImGuiTableFlags_ScrollX |
                             ImGuiTableFlags_ScrollY))
    return;
  ImGui::TableSetupScrollFreeze(1, 1);
  ImGui::TableSetupColumn("observer");
  ImGui::TableSetupColumn("kind");
  for (int session = 1; session <= sessions; ++session)
    ImGui::TableSetupColumn(fmt::format("session {}", session).c_str());
  ImGui::TableSetupColumn("##remark");
  ImGui::TableHeadersRow();
  for (const Workspace::Observer& observer : workspace_.observers) {
    ImGui::TableNextColumn();
    if (choice(observer.file.string(), observer.id, observer.file == selected_,
               ImGuiSelectableFlags_SpanAllColumns)) {
      selected_ = observer.file;
      id_ = observer.id;
    }
    ImGui::TableNextColumn();
    ImGui::TextUnformatted(std::string(name_of(observer.kind)).c_str());
    for (int session = 1; session <= sessions; ++session) {
      ImGui::TableNextColumn();
      draw_session(observer, session);
    }
    ImGui::TableNextColumn();
    ImGui::TextUnformatted(observer.remark.c_str());
  }
  ImGui::EndTable();
}

void Home::draw_study() {
  if (std::exchange(to_id_, false)) ImGui::SetKeyboardFocusHere();
  text_field("##id", "Observer's ID", id_, scaled(200));
  const bool can_pilot = !trimmed(id_).empty() && !rig_.busy();
  const bool can_run = can_pilot && workspace_.has_own_rig;
  ImGui::SameLine();
  const bool real = button("Start a real run (F5)", can_run);
  ImGui::SameLine();
  const bool pilot = button("Start a pilot (F6)", can_pilot);
  ImGui::SameLine();
  ImGui::Checkbox("mouse as gaze", &mouse_gaze_);
  ImGui::SameLine();
  ImGui::Checkbox("no devices", &no_devices_);
  if (!workspace_.has_own_rig) aside("A real run needs a rig: see the Rig tab.");
  draw_observers();
  if (!real && !pilot) return;
  run_ = workspace_.with_rig({"run", workspace_.chosen, "--observer=" + trimmed(id_),
                              "--data=" + workspace_.data.string(), "--feed"});
  for (const auto& [wanted, option] :
       {std::pair{true, "--pilot"}, {mouse_gaze_, "--mouse-gaze"}, {no_devices_, "--no-devices"}}) {
    if (pilot && wanted) run_->emplace_back(option);
  }
}

void Home::draw_results() {
  const auto analyse = [&](const std::filesystem::path& data, bool saves) {
    analysed_ = data;
    page_ = saves
                ? fmt::format("{}/report-{:%Y%m%d-%H%M%S}.html", workspace_.study_folder().string(),
                              fmt::localtime(std::time(nullptr)))
                : "";
    results_.emplace().start(saves ? std::vector{data.string(), "--out=" + page_}
                                   : std::vector{data.string()});
  };
  const bool ready = results_ && !results_->busy() && results_->content;
  if (button("Fit the whole study (F5)", !workspace_.observers.empty()))
    analyse(workspace_.study_folder(), false);
  ImGui::SameLine();
  if (button("Fit the chosen observer (F6)", !selected_.empty())) analyse(selected_, false);
  ImGui::SameLine();
  if (button("Save as a report (F7)", ready))
    return analyse(std::filesystem::path(analysed_), true);
  if (!results_)
    return aside(
        "To choose an observer, click their row in the Study tab. Fits are kept, so only new data "
        "takes time.");
  if (results_->busy()) return aside("Working. " + results_->progress);
  if (!results_->content) return alert(results_->failure);
  if (!page_.empty()) {
    ImGui::SameLine();
    if (button("Open it (F8)")) SDL_OpenURL(page_.c_str());
    aside("Saved as " + page_);
  }
  const ReportContent& content = *results_->content;
  begin_pane("results", 0, 0);
  heading(content.title);
  aside(content.description);
  for (const std::string& warning : content.warnings) alert(warning);
  for (const Plate& plate : content.behaviour) show_plate(plate);
  show_models(content);
  for (const ReportContent::Table& table : content.quality) show_table(table);
  end_pane();
}

std::optional<std::vector<std::string>> Home::draw() {
  rig_.update(workspace_);
  if (results_) results_->update();
  // The arrow keys cross a table's columns, as they would not two panes.
  ImGui::PushStyleVar(ImGuiStyleVar_CellPadding, ImVec2(scaled(8), 0));
  const bool shown = ImGui::BeginTable(
      "home", 2, 0, {std::max(scaled(1050), ImGui::GetContentRegionAvail().x), 0});
  ImGui::PopStyleVar();
  if (!shown) return std::nullopt;
  ImGui::TableSetupColumn("protocols", ImGuiTableColumnFlags_WidthFixed, scaled(238));
  ImGui::TableNextColumn();
  draw_protocols();
  ImGui::TableNextColumn();
  heading(workspace_.protocol ? workspace_.protocol->name : "This protocol cannot run");
  for (const std::string& problem : {workspace_.rig_problem, workspace_.protocol_problem}) {
    if (!problem.empty()) alert(problem);
  }
  int number = 0;
  const auto tab = [&](const char* name, bool needs_protocol,
                       const std::function<void()>& draw_tab) {
    ++number;
    if (!ImGui::BeginTabItem(fmt::format("{} (F{})", name, number).c_str(), nullptr,
                             function_key() == number ? ImGuiTabItemFlags_SetSelected : 0))
      return;
    if (workspace_.protocol || !needs_protocol) draw_tab();
    ImGui::EndTabItem();
  };
  to_id_ = to_id_ || function_key() == 1;
  if (ImGui::BeginTabBar("tabs")) {
    tab("Study", true, [&] { draw_study(); });
    tab("Preview", true, [&] { preview_.draw(workspace_); });
    tab("Rig", false, [&] { rig_.draw(workspace_); });
    tab("Results", true, [&] { draw_results(); });
    ImGui::EndTabBar();
  }
  ImGui::EndTable();
  if (run_) {
    preview_.close();
    // A fit at full priority could cost the observer frames, and what it has finished is kept.
    results_.reset();
  }
  return std::exchange(run_, std::nullopt);
}

}  // namespace limen
