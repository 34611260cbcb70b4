#include "app/console/shell.h"

#include <SDL.h>
#include <imgui.h>
#include <imgui_impl_opengl3.h>
#if __has_include(<imgui_impl_sdl2.h>)
#include <imgui_impl_sdl2.h>
#else
#include <imgui_impl_sdl.h>
#endif

#include <algorithm>
#include <array>
#include <cmath>
#include <stdexcept>
#include <utility>

#include "app/console/widgets.h"
#include "app/devices/monitors.h"
#include "app/devices/x_window.h"
#include "stimuli/typeset.h"

namespace limen {
namespace {

double scale_of(int display) {
  float density = 0;
  constexpr double usual_density = 96;
  SDL_GetDisplayDPI(display, nullptr, &density, nullptr);
  SDL_Rect bounds{};
  SDL_GetDisplayBounds(display, &bounds);
  // A small, dense screen must still have room for the controls.
  const double wanted = std::min(density / usual_density + 0.0625, bounds.w / 1100.0);
  return std::clamp(std::floor(4 * wanted) / 4, 1.0, 4.0);
}

/// Dear ImGui queues typed text, but sees other keys and the buttons only as up or down.
bool acts_by_state(const SDL_Event& event) {
  if (event.type != SDL_KEYDOWN && event.type != SDL_KEYUP)
    return event.type == SDL_MOUSEBUTTONDOWN || event.type == SDL_MOUSEBUTTONUP;
  const SDL_Keysym& key = event.key.keysym;
  return key.sym <= SDLK_SPACE || key.sym >= SDLK_DELETE || (key.mod & KMOD_CTRL) != 0;
}

void add_fonts(float scale) {
  // Latin, Greek, Cyrillic, and punctuation.
  static constexpr std::array<ImWchar, 7> ranges{0x20, 0x17F, 0x370, 0x4FF, 0x2010, 0x2026, 0};
  ImFontConfig settings;
  settings.FontDataOwnedByAtlas = false;
  for (const float size : {body_size, heading_size}) {
    ImGui::GetIO().Fonts->AddFontFromMemoryTTF(const_cast<char*>(font_file().data()),
                                               static_cast<int>(font_file().size()),
                                               std::round(size * scale), &settings, ranges.data());
  }
}

void set_style(float scale) {
  ImGui::StyleColorsLight();
  ImGuiStyle& style = ImGui::GetStyle();
  style.WindowPadding = {16, 14};
  style.FramePadding = {10, 6};
  style.ItemSpacing = {10, 8};
  style.CellPadding = {8, 4};
  style.FrameRounding = style.GrabRounding = style.ChildRounding = 4;
  style.WindowBorderSize = 0;
  style.ScaleAllSizes(scale);
  const auto paint = [&](std::initializer_list<ImGuiCol> parts, std::uint32_t colour) {
    for (const ImGuiCol part : parts)
      style.Colors[part] = ImGui::ColorConvertU32ToFloat4(opaque(colour));
  };
  paint({ImGuiCol_WindowBg}, 0xFFFFFF);
  paint({ImGuiCol_Text}, 0x1D2329);
  paint({ImGuiCol_TextDisabled}, 0x606A74);
  paint({ImGuiCol_FrameBg, ImGuiCol_Tab, ImGuiCol_TableHeaderBg}, 0xEDF0F3);
  paint({ImGuiCol_Button, ImGuiCol_Header, ImGuiCol_TabActive}, 0xCFE5F3);
  paint({ImGuiCol_ButtonHovered, ImGuiCol_HeaderHovered, ImGuiCol_TabHovered}, 0xB3D7EE);
  paint({ImGuiCol_PlotHistogram, ImGuiCol_SliderGrab}, 0x56B4E9);
  paint({ImGuiCol_NavHighlight, ImGuiCol_CheckMark}, 0x0072B2);
}

}  // namespace

Shell::Shell(int observers_monitor, std::optional<double> scale) {
  if (SDL_Init(SDL_INIT_VIDEO) != 0 ||
      SDL_GetCurrentVideoDriver() == std::string_view("offscreen") ||
      SDL_GetCurrentVideoDriver() == std::string_view("dummy"))
    throw std::runtime_error(
        "there is no display to open the console on. 'limen --help' lists the commands.");
  video_.reset(static_cast<void*>(nullptr), [](void* /*none*/) { SDL_Quit(); });
  // A click on a button counts even when the window has no focus, as it has none during trials.
  SDL_SetHint(SDL_HINT_MOUSE_FOCUS_CLICKTHROUGH, "1");
  SDL_SetHint(SDL_HINT_VIDEO_X11_NET_WM_BYPASS_COMPOSITOR, "0");
  const int display = observers_monitor == 1 && SDL_GetNumVideoDisplays() > 1 ? 1 : 0;
  const auto factor = static_cast<float>(scale.value_or(scale_of(display)));
  SDL_Rect room{};
  SDL_GetDisplayUsableBounds(display, &room);
  SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_CORE);
  SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 3);
  SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 3);
  SDL_GL_SetAttribute(SDL_GL_DEPTH_SIZE, 0);
  window_.reset(
      SDL_CreateWindow("limen console", room.x, room.y,
                       std::min(room.w, static_cast<int>(1240 * factor)),
                       std::min(room.h, static_cast<int>(800 * factor)),
                       SDL_WINDOW_OPENGL | SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI),
      SDL_DestroyWindow);
  if (window_) context_.reset(SDL_GL_CreateContext(window_.get()), SDL_GL_DeleteContext);
  if (!context_)
    throw std::runtime_error(std::string("could not open an OpenGL 3.3 window: ") + SDL_GetError() +
                             ". Check the graphics driver.");
  // Waiting for this monitor's retrace could hold up the observer's.
  SDL_GL_SetSwapInterval(0);
  ImGui::CreateContext();
  ImGui::GetIO().IniFilename = nullptr;
  ImGui::GetIO().ConfigFlags |= ImGuiConfigFlags_NavEnableKeyboard;
  add_fonts(factor);
  set_style(factor);
  ImGui_ImplSDL2_InitForOpenGL(window_.get(), context_.get());
  ImGui_ImplOpenGL3_Init("#version 330 core");
}

Shell::~Shell() {
  ImGui_ImplOpenGL3_Shutdown();
  ImGui_ImplSDL2_Shutdown();
  ImGui::DestroyContext();
}

bool Shell::take_events() {
  constexpr Uint64 frame_ms = 40;
  const Uint64 due = SDL_GetTicks64() + frame_ms;
  function_key() = 0;
  SDL_Event event;
  for (Uint64 now = 0; (now = SDL_GetTicks64()) < due &&
                       SDL_WaitEventTimeout(&event, static_cast<int>(due - now)) != 0;) {
    if (event.type == SDL_QUIT) return false;
    const bool is_key =
        event.type == SDL_KEYDOWN || event.type == SDL_KEYUP || event.type == SDL_TEXTINPUT;
    // With no window manager to heed the hint, the observer's keys may come here.
    if (is_key && !accepts_keyboard_ && event.type != SDL_KEYUP) continue;
    ImGui_ImplSDL2_ProcessEvent(&event);
    if (event.type == SDL_MOUSEBUTTONDOWN) take_keyboard();
    if (event.type == SDL_MOUSEBUTTONDOWN || event.type == SDL_MOUSEBUTTONUP)
      click_ = {event.button.x, event.button.y};
    if (event.type == SDL_KEYDOWN && event.key.repeat == 0)
      function_key() = event.key.keysym.scancode - SDL_SCANCODE_F1 + 1;
    // Each gets a frame to itself, or a quick press and release would cancel out.
    if (acts_by_state(event)) break;
  }
  return true;
}

bool Shell::frame(const std::function<void()>& draw) {
  if (!take_events()) return false;
  ImGui_ImplOpenGL3_NewFrame();
  ImGui_ImplSDL2_NewFrame();
  // On a busy computer, the pointer may have moved on since.
  if (const auto click = std::exchange(click_, std::nullopt))
    ImGui::GetIO().MousePos = {static_cast<float>(click->first), static_cast<float>(click->second)};
  ImGui::NewFrame();
  ImGui::SetNextWindowPos({});
  ImGui::SetNextWindowSize(ImGui::GetIO().DisplaySize);
  ImGui::Begin("limen", nullptr,
               ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoMove |
                   ImGuiWindowFlags_HorizontalScrollbar);
  draw();
  ImGui::End();
  ImGui::Render();
  ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
  SDL_GL_SwapWindow(window_.get());
  return true;
}

bool Shell::shares_monitor(int observers_monitor) const {
  return SDL_GetWindowDisplayIndex(window_.get()) == observers_monitor - 1;
}

void Shell::take_keyboard() {
  if (accepts_keyboard_ && SDL_GetKeyboardFocus() == nullptr)
    SDL_SetWindowInputFocus(window_.get());
}

void Shell::accept_keyboard(bool accepts) {
  if (std::exchange(accepts_keyboard_, accepts) != accepts) accept_focus(window_.get(), accepts);
}

}  // namespace limen
