#pragma once

// Users' text goes through these, never as a format or a label of Dear ImGui's.

#include <cstdint>
#include <string>

#include "app/report/content.h"

namespace limen {

inline constexpr float body_size = 16, heading_size = 22;

/// From 0xRRGGBB.
std::uint32_t opaque(std::uint32_t colour);
/// A length on this screen, for one at the usual density.
float scaled(float length);

/// The number of the function key that went down in this frame, if any.
int& function_key();

void heading(const std::string& words);
void paragraph(const std::string& words);
void aside(const std::string& words);
void alert(const std::string& words);
/// A label with "(F5)" in it makes that key press it too.
bool button(const char* label, bool enabled = true);
/// True when Return is pressed in it.
bool text_field(const char* id, const char* hint, std::string& text, float width);
/// Of a part that scrolls, and that the keyboard moves through as if it were not apart.
void begin_pane(const char* id, float width, float height, bool framed = false);
void end_pane();

/// As wide as there is room for.
void show_plate(const Plate& plate);
void show_models(const ReportContent& content);
void show_table(const ReportContent::Table& table);

}  // namespace limen
