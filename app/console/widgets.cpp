#include "app/console/widgets.h"

#include <imgui.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "app/report/drawing.h"

namespace limen {
namespace {

class ScreenPen : public Pen {
 public:
  void stroke(std::span<const Spot> line, Colour colour, double width) override {
    for (const Spot spot : line) list_->PathLineTo(place(spot));
    list_->PathStroke(opaque(colour), 0, scaled(static_cast<float>(width)));
  }

  void fill(std::span<const Spot> outline, Colour colour) override {
    for (const Spot spot : outline) list_->PathLineTo(place(spot));
    list_->PathFillConvex(opaque(colour));
  }

  void shade(std::span<const Spot> top, std::span<const Spot> bottom, Colour colour) override {
    // Soft edges would show as seams between the pieces.
    const ImDrawListFlags flags =
        std::exchange(list_->Flags, list_->Flags & ~ImDrawListFlags_AntiAliasedFill);
    for (std::size_t end = 1; end < top.size(); ++end)
      list_->AddQuadFilled(place(top[end - 1]), place(top[end]), place(bottom[end]),
                           place(bottom[end - 1]), opaque(colour) & 0x38FFFFFFU);
    list_->Flags = flags;
  }

  void write(Spot spot, const std::string& text, const Lettering& lettering) override {
    // Dear ImGui sizes a font by its line, and CSS by its em.
    const float size = scaled(1.164F * static_cast<float>(lettering.size));
    const ImVec2 extent = ImGui::GetFont()->CalcTextSizeA(size, FLT_MAX, 0, text.c_str());
    const ImVec2 at = place(spot);
    const int first = list_->VtxBuffer.Size;
    // Upright text is laid level first, where the pane's edge must not cut it.
    const ImVec4 clip{-1e4F, -1e6F, 1e5F, 1e6F};
    ImGui::GetFont()->RenderText(
        list_, size, {at.x - static_cast<float>(lettering.anchor) * extent.x, at.y - extent.y / 2},
        opaque(lettering.colour), clip, text.c_str(), nullptr);
    for (int index = first; lettering.upright && index < list_->VtxBuffer.Size; ++index) {
      ImVec2& corner = list_->VtxBuffer[index].pos;
      corner = {at.x + (corner.y - at.y), at.y - (corner.x - at.x)};
    }
  }

 private:
  [[nodiscard]] ImVec2 place(Spot spot) const {
    return {corner_.x + scaled(static_cast<float>(spot.x)),
            corner_.y + scaled(static_cast<float>(spot.y))};
  }

  ImDrawList* list_ = ImGui::GetWindowDrawList();
  ImVec2 corner_ = ImGui::GetCursorScreenPos();
};

void coloured(const std::string& words, std::uint32_t colour) {
  ImGui::PushStyleColor(ImGuiCol_Text, opaque(colour));
  paragraph(words);
  ImGui::PopStyleColor();
}

}  // namespace

std::uint32_t opaque(std::uint32_t colour) {
  return IM_COL32(colour >> 16U, colour >> 8U & 0xFFU, colour & 0xFFU, 0xFFU);
}

float scaled(float length) { return length * ImGui::GetIO().Fonts->Fonts[0]->FontSize / body_size; }

int& function_key() {
  static int number = 0;
  return number;
}

void heading(const std::string& words) {
  ImGui::PushFont(ImGui::GetIO().Fonts->Fonts[1]);
  paragraph(words);
  ImGui::PopFont();
}

void paragraph(const std::string& words) {
  // At the edge of what shows, even where wider controls make the pane scroll.
  ImGui::PushTextWrapPos(ImGui::GetContentRegionMax().x + ImGui::GetScrollX());
  ImGui::TextUnformatted(words.data(), words.data() + words.size());
  ImGui::PopTextWrapPos();
}

void aside(const std::string& words) { coloured(words, 0x606A74); }
void alert(const std::string& words) { coloured(words, 0xB34700); }

bool button(const char* label, bool enabled) {
  ImGui::BeginDisabled(!enabled);
  const bool clicked = ImGui::Button(label);
  ImGui::EndDisabled();
  return clicked || (enabled && std::string_view(label).find("(F" + std::to_string(function_key()) +
                                                             ')') != std::string_view::npos);
}

bool text_field(const char* id, const char* hint, std::string& text, float width) {
  std::array<char, 2048> buffer{};
  text.copy(buffer.data(), buffer.size() - 1);
  ImGui::SetNextItemWidth(width);
  ImGui::InputTextWithHint(id, hint, buffer.data(), buffer.size());
  text = buffer.data();
  return ImGui::IsItemDeactivated() && ImGui::IsKeyPressed(ImGui::GetKeyIndex(ImGuiKey_Enter));
}

void begin_pane(const char* id, float width, float height, bool framed) {
  ImGui::BeginChild(id, {width, height}, framed,
                    ImGuiWindowFlags_NavFlattened | ImGuiWindowFlags_HorizontalScrollbar);
  if (!ImGui::GetIO().WantTextInput && ImGui::GetScrollMaxY() > 0) {
    const auto pressed = [](ImGuiKey key) {
      return ImGui::IsKeyPressed(ImGui::GetKeyIndex(key)) ? 1.0F : 0.0F;
    };
    if (const float pages = pressed(ImGuiKey_PageDown) - pressed(ImGuiKey_PageUp); pages != 0)
      ImGui::SetScrollY(ImGui::GetScrollY() + 0.8F * pages * ImGui::GetWindowHeight());
  }
}

void end_pane() { ImGui::EndChild(); }

void show_plate(const Plate& plate) {
  if (plate.charts.empty()) return;
  paragraph(plate.title);
  constexpr double narrowest = 250;
  constexpr double widest = 560;
  const double room = ImGui::GetContentRegionAvail().x / scaled(1);
  const std::size_t count = plate.charts.size();
  std::size_t columns =
      std::clamp<std::size_t>(static_cast<std::size_t>(std::max(0.0, room / narrowest)), 1, count);
  // As few columns as fill the same number of rows.
  columns = (count - 1) / ((count - 1) / columns + 1) + 1;
  ScreenPen pen;
  const double height =
      draw_plate(pen, plate, {columns, std::min(widest, room / static_cast<double>(columns)), 225});
  ImGui::Dummy({1, scaled(static_cast<float>(height))});
  aside(plate.caption);
  ImGui::Spacing();
}

void show_table(const ReportContent::Table& table) {
  paragraph(table.title);
  if (ImGui::BeginTable(table.title.c_str(), static_cast<int>(table.rows.front().size()),
                        ImGuiTableFlags_SizingFixedFit | ImGuiTableFlags_BordersInnerH |
                            ImGuiTableFlags_NoHostExtendX)) {
    for (const std::vector<std::string>& row : table.rows) {
      ImGui::TableNextRow(&row == table.rows.data() ? ImGuiTableRowFlags_Headers : 0);
      for (const std::string& cell : row) {
        ImGui::TableNextColumn();
        ImGui::TextUnformatted(cell.c_str());
      }
    }
    ImGui::EndTable();
  }
  aside(table.caption);
  ImGui::Spacing();
}

void show_models(const ReportContent& content) {
  for (const Plate& plate : content.models) show_plate(plate);
  for (const ReportContent::Table& table : content.results) show_table(table);
}

}  // namespace limen
