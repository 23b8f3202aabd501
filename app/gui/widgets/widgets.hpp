#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "app/gui/shell/landmarks.hpp"
#include "app/gui/widgets/theme.hpp"

inline ImVec2 operator+(ImVec2 a, ImVec2 b) {
  return {a.x + b.x, a.y + b.y};
}
inline ImVec2 operator-(ImVec2 a, ImVec2 b) {
  return {a.x - b.x, a.y - b.y};
}
inline ImVec2 operator*(ImVec2 a, float factor) {
  return {a.x * factor, a.y * factor};
}

// The vocabulary that panels are written in. A std::string_view is shown as it is, so it may hold the user's
// text; a `const char*` is also an ImGui id, and is always our own. `help` becomes a tooltip.
namespace pitchlight::gui {

void text(std::string_view words, ImU32 ink = colour::text, Font face = Font::body);
void wrapped(std::string_view words, ImU32 ink = colour::text, Font face = Font::body);
void tooltip(std::string_view help);  // For the last item.
void badge(std::string_view word, ImU32 ink, std::string_view help = {});
void notice(std::string_view words, ImU32 ink);  // A tinted box as wide as the panel.
void code_block(std::string_view code);
void progress_bar(double fraction, float width = 0);  // 0 fills the panel.
void gap(float design_pixels = 6);

void heading(std::string_view title, std::string_view help = {});
bool section(const char* title, std::string_view help = {},
             bool open_at_first = true);  // Folds. True if open.

// A row's first column. What follows goes beside it.
void term(std::string_view word, std::string_view help, float width, Font face = Font::body);
// Starts a row with its label, and leaves the cursor and the item width set for the control or value.
void row_label(std::string_view label, std::string_view help = {}, float label_width = 104);
void row(std::string_view label, std::string_view value, std::string_view help = {}, float label_width = 132);

// Each returns true when used, and is a landmark under its label.
bool hot_spot(const char* label, ImVec2 size, std::string_view help = {});  // For its caller to draw.
bool button(const char* label, std::string_view help = {}, float width = 0);
bool primary_button(const char* label, std::string_view help = {}, float width = 0);
bool toggle(const char* label, bool& value, std::string_view help = {});
bool text_field(const char* id, std::string& value, const char* hint = "", ImGuiInputTextFlags flags = 0);
bool list_item(std::string_view words, bool selected, std::string_view detail = {});

// Draws those of a long list's rows that are in sight. With no `pitch`, the first row is measured.
void rows_in_sight(std::size_t count, const std::function<void(std::size_t)>& draw_row, float pitch = -1);

struct Choice {
  const char* label;
  std::string_view help = {};
};

// Joined buttons of which one is lit, as wide as the item width.
bool segmented(const char* id, int& chosen, const std::vector<Choice>& choices);

// For an enum, a flag or a number whose values count the choices from 0.
template <class Value>
bool segmented(const char* id, Value& value, const std::vector<Choice>& choices) {
  auto chosen = static_cast<int>(value);
  if (!segmented(id, chosen, choices)) return false;
  value = static_cast<Value>(chosen);
  return true;
}

// A centred modal that is shown for as long as this is called. Where it returns true, fill it and call
// end_dialog(). A height of 0 fits the contents. Sizes are in design pixels, and shrink to fit the window.
bool begin_dialog(const char* title, float width, float height = 0);
void end_dialog(bool closes);  // `closes` on its last frame.
bool key_pressed(ImGuiKey key);
bool escape_pressed();

enum class Answer { none_yet, cancelled, accepted };
enum class Keys { none, escape, escape_and_enter };  // Those that stand for the buttons.

// Cancel and the main button, at the right of a dialog's last line.
Answer closing_buttons(const char* verb, bool possible = true, Keys keys = Keys::escape_and_enter,
                       float width = 100);

inline ImDrawList& canvas() {
  return *ImGui::GetWindowDrawList();
}

// For drawings. `anchor` is the point of the text that lies at `position`: (0, 0) is its top left corner.
ImVec2 text_size(std::string_view words, Font face = Font::body, float wrap = 0);
void draw_text(ImVec2 position, std::string_view words, ImU32 ink, Font face = Font::small,
               ImVec2 anchor = {});
std::string shortened(std::string_view words, float width, Font face = Font::body);

}  // namespace pitchlight::gui
