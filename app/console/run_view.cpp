#include "app/console/run_view.h"

#include <fmt/format.h>
#include <imgui.h>

#include <cmath>
#include <utility>

#include "app/console/widgets.h"
#include "app/store/records.h"

namespace limen {
namespace {

void draw_progress(const SessionModel& model) {
  const int trials = model.planned();
  const double minutes = std::ceil(model.time_left().count() / 60);
  ImGui::ProgressBar(static_cast<float>(model.done()) / static_cast<float>(trials),
                     {-1, scaled(10)}, "");
  paragraph(fmt::format("{}.   {} of {} trials.{}", model.position(), model.done(), trials,
                        minutes > 0 ? fmt::format("   About {:g} min left.", minutes) : ""));
}

void draw_quality(const SessionModel& model) {
  std::vector<std::string> repeated;
  for (const auto& [status, count] : model.statuses) {
    if (status != Status::answered)
      repeated.push_back(
          fmt::format("{} {}", count, status_names.at(static_cast<std::size_t>(status))));
  }
  paragraph(fmt::format("Dropped frames: {}{}", model.dropped_frames,
                        model.kind == "real" ? "" : " (a pilot is paced by the clock)"));
  paragraph(repeated.empty() ? "Set aside: none"
                             : fmt::format("Set aside: {}", fmt::join(repeated, ", ")));
}

}  // namespace

bool RunView::draw_controls() {
  if (run_.status) {
    const bool leaves = button("Back to the study (F10)");
    ImGui::SameLine();
    run_.failure.empty() ? paragraph("The run has ended.") : alert(run_.failure);
    return !leaves;
  }
  if (button(run_.pause ? "Resume (F7)###pause" : "Pause (F7)###pause", run_.in_session))
    run_.send(run_.pause ? "resume" : "pause");
  ImGui::SameLine();
  // It takes two presses within a few seconds, so that a slip of the mouse ends nothing.
  const bool ending = ImGui::GetTime() < ending_until_;
  if (button(ending ? "Really end (F8)###end" : "End the run (F8)###end")) {
    constexpr double seconds_to_confirm = 5;
    ending_until_ = ImGui::GetTime() + seconds_to_confirm;
    if (ending) run_.send("end");
  }
  if (run_.pause) {
    ImGui::SameLine();
    alert("Paused: " + *run_.pause);
  }
  return true;
}

void RunView::draw_question() {
  if (!run_.question) {
    asked_ = false;
    return;
  }
  constexpr std::string_view yes_or_no = " [yes/no]";
  const std::string question = *run_.question;
  const bool closed = question.ends_with(yes_or_no);
  heading(question.substr(0, question.size() - (closed ? yes_or_no.size() : 0)));
  if (run_.screening && !closed) paragraph(run_.screening->caption);
  if (!std::exchange(asked_, true)) ImGui::SetKeyboardFocusHere();
  const bool entered = text_field("##answer", closed ? "Type yes or no" : "Type the answer",
                                  answer_, scaled(closed ? 150 : 400));
  std::string answer = entered ? trimmed(answer_) : "";
  if (closed || run_.screening) {
    ImGui::SameLine();
    if (button(closed ? "Yes" : "Accept the proposal")) answer = "yes";
    ImGui::SameLine();
    if (button(closed ? "No" : "Not eligible")) answer = closed ? "no" : "ineligible";
  }
  if (answer.empty()) return;
  run_.send("answer", answer);
  answer_.clear();
  asked_ = false;
}

void RunView::draw_screen() {
  const SessionModel& model = *run_.model;
  if (run_.in_session && run_.trial) {
    if (!view_) view_.emplace(model.rig, static_cast<int>(scaled(800)));
    if (std::exchange(prepared_, run_.trial_count) != run_.trial_count) view_->prepare(*run_.trial);
    view_->show(run_.frame, ImGui::GetContentRegionAvail().x);
    if (model.tracked && model.protocol.fixation)
      view_->mark({}, model.protocol.fixation->radius, 0x0072B2);
    if (run_.gaze) view_->mark(*run_.gaze, {}, 0xD55E00);
    if (model.tracked)
      paragraph(run_.gaze ? fmt::format("Gaze: {:+.1f}, {:+.1f} deg", run_.gaze->x.value,
                                        run_.gaze->y.value)
                          : "Gaze: the eye is not seen");
  }
  draw_quality(model);
}

void RunView::draw_notes(bool can_type) {
  if (run_.model && (run_.in_session || run_.status)) {
    ImGui::BeginDisabled(!can_type);
    if (text_field(
            "##note",
            can_type ? "Type a note, and press Return" : "Pause to type a note, or click one:",
            note_, -1) &&
        !trimmed(note_).empty())
      run_.send("note", std::exchange(note_, ""));
    ImGui::EndDisabled();
    for (const char* note : {"Noise", "Moved", "Spoke", "Drowsy", "Mark"}) {
      if (button(note)) run_.send("note", note);
      ImGui::SameLine();
    }
    ImGui::NewLine();
  }

  begin_pane("log", 0, 0, true);
  for (const std::string& line : run_.log) paragraph(line);
  if (std::exchange(logged_, run_.log.size()) != run_.log.size()) ImGui::SetScrollHereY(1);
  end_pane();
}

void RunView::draw_models() const {
  const std::optional<ReportContent>& content = run_.fits.content;
  aside((content ? content->description
                 : "The models are fitted at each rest, once there are test trials.") +
        (run_.fits.busy() ? " Fitting now." : ""));
  if (!run_.fits.failure.empty()) alert(run_.fits.failure);
  begin_pane("models", 0, 0);
  if (content) show_models(*content);
  for (const std::string& warning : content ? content->warnings : std::vector<std::string>{})
    aside(warning);
  end_pane();
}

void RunView::draw_figures(const Shell& shell) {
  // The run has asked whether the observer is away before it sends these.
  if (run_.screening) return show_plate(*run_.screening);
  if (!run_.model) return;
  if (run_.model->kind == "real" && shell.shares_monitor(run_.model->rig.monitor) &&
      !observer_away_) {
    aside("This is the observer's monitor, so accuracy stays hidden until the run has ended.");
    observer_away_ = button("The observer has left: show the figures (F9)", !run_.in_session);
    return;
  }
  if (!ImGui::BeginTabBar("figures")) return;
  const auto begin_tab = [&](const char* name, int key) {
    if (!ImGui::BeginTabItem(name, nullptr,
                             function_key() == key ? ImGuiTabItemFlags_SetSelected : 0))
      return false;
    for (const std::string& warning : run_.warnings) alert(warning);
    return true;
  };
  if (begin_tab("Session (F1)", 1)) {
    show_plate(run_.accuracy);
    show_plate(run_.staircases);
    ImGui::EndTabItem();
  }
  if (begin_tab("Models (F2)", 2)) {
    draw_models();
    ImGui::EndTabItem();
  }
  ImGui::EndTabBar();
}

bool RunView::draw(Shell& shell) {
  run_.update();
  const bool can_type = !run_.in_session || run_.pause || run_.model->own_keyboard;
  shell.accept_keyboard(can_type);
  if (const bool needed = run_.status || run_.question;
      !std::exchange(had_keyboard_, needed) && needed)
    shell.take_keyboard();
  if (run_.model) {
    const SessionModel& model = *run_.model;
    heading(fmt::format("{}{}: {}, session {} of {}", model.observer,
                        model.kind == "real" ? "" : " (pilot)", model.protocol.name, model.session,
                        model.protocol.sessions.size()));
  } else {
    heading("Starting a run");
  }
  const bool stays = draw_controls();
  if (run_.model) draw_progress(*run_.model);
  draw_question();
  begin_pane("observer", scaled(run_.model ? 400 : 600), 0);
  if (run_.model) draw_screen();
  draw_notes(can_type);
  end_pane();
  ImGui::SameLine(0, scaled(20));
  begin_pane("figures", 0, 0);
  draw_figures(shell);
  end_pane();
  return stays;
}

}  // namespace limen
