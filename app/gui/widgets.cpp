#include "app/gui/widgets.hpp"

#include <imgui_stdlib.h>

#include <algorithm>
#include <cmath>

namespace pitchlight::gui {
namespace {

ImDrawList& canvas() {
  return *ImGui::GetWindowDrawList();
}

void boxed_text(std::string_view words, Font face, ImU32 ink, ImU32 fill) {
  const ImVec2 low = ImGui::GetCursorScreenPos(), padding = px(10, 8);
  const float width = ImGui::GetContentRegionAvail().x, wrap = width - 2 * padding.x;
  const ImVec2 size{
      width,
      font(face)->CalcTextSizeA(font_size(face), FLT_MAX, wrap, words.data(), words.data() + words.size()).y +
          2 * padding.y};
  canvas().AddRectFilled(low, low + size, fill, px(5));
  canvas().AddText(font(face), font_size(face), low + padding, ink, words.data(), words.data() + words.size(),
                   wrap);
  ImGui::Dummy(size);
}

// Whether the mouse has stayed on the last item for a moment. Call it in each frame in which that is hovered.
bool dwelt_on_item() {
  ImGuiStorage& storage = *ImGui::GetStateStorage();
  constexpr ImGuiID place_key = 1, frame_key = 2, time_key = 3;
  const auto place = static_cast<int>(ImGui::GetItemRectMin().x + 8191 * ImGui::GetItemRectMin().y);
  const bool stayed =
      storage.GetInt(place_key) == place && storage.GetInt(frame_key) + 1 >= ImGui::GetFrameCount();
  const float seconds = stayed ? storage.GetFloat(time_key) + ImGui::GetIO().DeltaTime : 0;
  storage.SetInt(place_key, place);
  storage.SetInt(frame_key, ImGui::GetFrameCount());
  storage.SetFloat(time_key, seconds);
  return seconds >= tooltip_delay_seconds;
}

bool key_pressed(ImGuiKey key) {
#if IMGUI_VERSION_NUM < 18700
  return ImGui::IsKeyPressed(ImGui::GetKeyIndex(key), false);
#else
  return ImGui::IsKeyPressed(key, false);
#endif
}

}  // namespace

void text(std::string_view words, ImU32 ink, Font face) {
  const ScopedFont scoped(face);
  ImGui::PushStyleColor(ImGuiCol_Text, ink);
  if (words.empty()) words = "";  // ImGui wants a pointer even then.
  ImGui::TextUnformatted(words.data(), words.data() + words.size());
  ImGui::PopStyleColor();
}

void wrapped(std::string_view words, ImU32 ink, Font face) {
  ImGui::PushTextWrapPos(0);
  text(words, ink, face);
  ImGui::PopTextWrapPos();
}

void mono(std::string_view words, ImU32 ink) {
  text(words, ink, Font::mono);
}

void tooltip(std::string_view help) {
  if (help.empty() || ImGui::IsAnyMouseDown() || !ImGui::IsItemHovered(ImGuiHoveredFlags_AllowWhenDisabled) ||
      !dwelt_on_item())
    return;
  // In a dialog's first frame the item behind it still counts as hovered, and ImGui 1.86 aborts on its
  // tooltip.
  if (ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup) &&
      !ImGui::IsWindowFocused(ImGuiFocusedFlags_RootAndChildWindows))
    return;
  ImGui::PushStyleVar(ImGuiStyleVar_Alpha, 1);
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, px(10, 8));
  ImGui::BeginTooltip();
  ImGui::PushTextWrapPos(px(330));
  text(help, colour::text, Font::small);
  ImGui::PopTextWrapPos();
  ImGui::EndTooltip();
  ImGui::PopStyleVar(2);
}

void term(std::string_view word, std::string_view help) {
  text(word, colour::muted);
  tooltip(help);
}

void badge(std::string_view word, ImU32 ink, std::string_view help) {
  // An empty text takes the line's baseline, so that the badge sits level with its neighbours.
  ImGui::BeginGroup();
  text("");
  const ImVec2 low = ImGui::GetItemRectMin();
  const ImVec2 size{text_size(word, Font::small).x + px(14), font_size(Font::body)};
  canvas().AddRectFilled(low - px(0, 1), low + size + px(0, 2), colour::faded(ink, 0.16F), size.y);
  draw_text(low + size * 0.5F, word, ink, Font::small, {0.5F, 0.5F});
  ImGui::SameLine(0, 0);
  ImGui::Dummy(size);
  ImGui::EndGroup();
  tooltip(help);
}

void notice(std::string_view words, ImU32 ink) {
  boxed_text(words, Font::body, ink, colour::faded(ink, 0.11F));
}

void code_block(std::string_view code) {
  boxed_text(code, Font::small_mono, colour::text, colour::well);
}

void progress_bar(double fraction, float width) {
  const ImVec2 size{width > 0 ? width : ImGui::GetContentRegionAvail().x, ImGui::GetTextLineHeight()};
  const ImVec2 low = ImGui::GetCursorScreenPos() + ImVec2(0, size.y / 2 - px(2));
  const float done = size.x * static_cast<float>(std::clamp(fraction, 0.0, 1.0));
  canvas().AddRectFilled(low, low + ImVec2(size.x, px(5)), colour::control_hovered, px(3));
  if (done > 0) canvas().AddRectFilled(low, low + ImVec2(done, px(5)), colour::accent, px(3));
  ImGui::Dummy(size);
}

void gap(float design_pixels) {
  ImGui::Dummy(px(0, design_pixels));
}

void heading(std::string_view title, std::string_view help) {
  gap(4);
  text(title, colour::text, Font::strong);
  tooltip(help);
}

bool section(const char* title, std::string_view help, bool open_at_first) {
  ImGuiStorage& storage = *ImGui::GetStateStorage();
  const ImGuiID id = ImGui::GetID(title);
  const ImVec2 low = ImGui::GetCursorScreenPos();
  const ImVec2 size{std::max(ImGui::GetContentRegionAvail().x, 1.0F), px(32)};
  if (ImGui::InvisibleButton(title, size)) storage.SetBool(id, !storage.GetBool(id, open_at_first));
  landmark(title);
  tooltip(help);
  const bool open = storage.GetBool(id, open_at_first);
  const ImU32 ink = ImGui::IsItemHovered() ? colour::text : colour::faint;
  canvas().AddLine(low + px(0, 2), low + ImVec2(size.x, px(2)), colour::line);
  draw_text(low + px(0, 20), title, colour::text, Font::strong, {0, 0.5F});
  const ImVec2 tip = low + ImVec2(size.x - px(6), px(20));
  canvas().PathLineTo(tip + (open ? px(-4, -2) : px(-2, -4)));
  canvas().PathLineTo(tip + (open ? px(0, 2) : px(2, 0)));
  canvas().PathLineTo(tip + (open ? px(4, -2) : px(-2, 4)));
  canvas().PathStroke(ink, 0, px(1.5F));
  return open;
}

void row_label(std::string_view label, std::string_view help, float label_width) {
  ImGui::AlignTextToFramePadding();
  term(label, help);
  ImGui::SameLine(0, std::max(px(label_width) - ImGui::GetItemRectSize().x, px(8)));
  ImGui::SetNextItemWidth(-FLT_MIN);
}

void row(std::string_view label, std::string_view value, std::string_view help, float label_width) {
  term(label, help);
  ImGui::SameLine(0, std::max(px(label_width) - ImGui::GetItemRectSize().x, px(8)));
  wrapped(value);
}

bool button(const char* label, std::string_view help, float width) {
  const bool pressed = ImGui::Button(label, {width, 0});
  landmark(label);
  tooltip(help);
  return pressed;
}

bool primary_button(const char* label, std::string_view help, float width) {
  const ScopedFont scoped(Font::strong);
  ImGui::PushStyleColor(ImGuiCol_Button, colour::accent);
  ImGui::PushStyleColor(ImGuiCol_ButtonHovered, colour::rgb(0xffc672));
  ImGui::PushStyleColor(ImGuiCol_ButtonActive, colour::rgb(0xd9962f));
  ImGui::PushStyleColor(ImGuiCol_Text, colour::well);
  const bool pressed = button(label, help, width);
  ImGui::PopStyleColor(4);
  return pressed;
}

bool toggle(const char* label, bool& value, std::string_view help) {
  const ImVec2 low = ImGui::GetCursorScreenPos();
  const float height = ImGui::GetFrameHeight();
  const bool pressed = ImGui::InvisibleButton(label, {px(36) + text_size(label).x, height});
  landmark(label);
  tooltip(help);
  if (pressed) value = !value;
  const ImVec2 left = low + ImVec2(0, height / 2);
  const ImU32 off = ImGui::IsItemHovered() ? colour::faint : colour::control_hovered;
  canvas().AddRectFilled(left - px(0, 8), left + px(28, 8), ImGui::GetColorU32(value ? colour::accent : off),
                         px(8));
  canvas().AddCircleFilled(left + px(value ? 20 : 8, 0), px(5.5F), value ? colour::well : colour::muted);
  draw_text(left + px(36, 0), label, ImGui::GetColorU32(colour::text), Font::body, {0, 0.5F});
  return pressed;
}

bool text_field(const char* id, std::string& value, const char* hint, ImGuiInputTextFlags flags) {
  ImGui::PushID(id);
  const bool used = ImGui::InputTextWithHint("", hint, &value, flags);
  ImGui::PopID();
  landmark(id);
  return used;
}

bool list_item(std::string_view words, bool selected, std::string_view detail) {
  const ImVec2 low = ImGui::GetCursorScreenPos();
  const ImVec2 size{ImGui::GetContentRegionAvail().x, font_size(Font::body) + px(4)};
  // The place is the id: the words may repeat, or hold "##".
  ImGui::PushID(static_cast<int>(ImGui::GetCursorPosY()));
  const bool pressed = ImGui::Selectable("", selected, ImGuiSelectableFlags_AllowDoubleClick, size);
  ImGui::PopID();
  landmark(words);
  const float room = size.x - text_size(detail, Font::small).x - px(20);
  draw_text(low + px(4, 2), shortened(words, room), colour::text, Font::body);
  draw_text(low + ImVec2(size.x - px(4), size.y / 2), detail, colour::muted, Font::small, {1, 0.5F});
  return pressed;
}

bool segmented(const char* id, int& chosen, std::initializer_list<Choice> choices) {
  const ImVec2 low = ImGui::GetCursorScreenPos(), size{ImGui::CalcItemWidth(), ImGui::GetFrameHeight()};
  float spare = size.x;
  for (const Choice& choice : choices) spare -= text_size(choice.label).x;
  spare /= static_cast<float>(choices.size());
  canvas().AddRectFilled(low, low + size, colour::well, px(6));
  const int before = chosen;
  ImGui::PushID(id);
  ImGui::BeginGroup();
  for (int index = 0; const Choice& choice : choices) {
    if (index > 0) ImGui::SameLine(0, 0);
    if (ImGui::InvisibleButton(choice.label, {std::max(text_size(choice.label).x + spare, 1.0F), size.y}))
      chosen = index;
    landmark(choice.label);
    tooltip(choice.help);
    const Rect item{ImGui::GetItemRectMin(), ImGui::GetItemRectMax()};
    const bool lit = index++ == chosen;
    if (lit)
      canvas().AddRectFilled(item.low + px(2, 2), item.high - px(2, 2), colour::control_hovered, px(4));
    const ImU32 ink = lit || ImGui::IsItemHovered() ? colour::text : colour::muted;
    draw_text(item.centre(), choice.label, ImGui::GetColorU32(ink), Font::body, {0.5F, 0.5F});
  }
  ImGui::EndGroup();
  ImGui::PopID();
  return chosen != before;
}

bool begin_dialog(const char* title, float width, float height) {
  const ImVec2 room = ImGui::GetIO().DisplaySize - px(32, 32);
  if (!ImGui::IsPopupOpen(title)) ImGui::OpenPopup(title);
  ImGui::SetNextWindowPos(ImGui::GetIO().DisplaySize * 0.5F, ImGuiCond_Always, {0.5F, 0.5F});
  ImGui::SetNextWindowSizeConstraints({0, 0}, room);
  ImGui::SetNextWindowSize(px(width, height));
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, px(20, 18));
  ImGui::PushStyleColor(ImGuiCol_PopupBg, colour::panel);
  const bool shown = ImGui::BeginPopupModal(
      title, nullptr, ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoMove);
  ImGui::PopStyleColor();
  ImGui::PopStyleVar();
  if (!shown) return false;
  text(title, colour::text, Font::title);
  landmark(title);
  gap(2);
  return true;
}

void end_dialog() {
  ImGui::EndPopup();
}

void close_dialog() {
  ImGui::CloseCurrentPopup();
}

bool escape_pressed() {
  return key_pressed(ImGuiKey_Escape);
}

bool enter_pressed() {
  return key_pressed(ImGuiKey_Enter);
}

ImVec2 text_size(std::string_view words, Font face) {
  if (words.empty()) return {0, font_size(face)};
  return font(face)->CalcTextSizeA(font_size(face), FLT_MAX, 0, words.data(), words.data() + words.size());
}

void draw_text(ImVec2 position, std::string_view words, ImU32 ink, Font face, ImVec2 anchor) {
  if (words.empty()) return;
  const ImVec2 size = text_size(words, face);
  const ImVec2 corner{std::round(position.x - size.x * anchor.x), std::round(position.y - size.y * anchor.y)};
  canvas().AddText(font(face), font_size(face), corner, ink, words.data(), words.data() + words.size());
}

std::string shortened(std::string_view words, float width, Font face) {
  if (words.empty() || text_size(words, face).x <= width) return std::string(words);
  const char* end = nullptr;
  font(face)->CalcTextSizeA(font_size(face), std::max(width - text_size("…", face).x, 1.0F), 0, words.data(),
                            words.data() + words.size(), &end);
  return std::string(words.substr(0, end - words.data())) + "…";
}

}  // namespace pitchlight::gui
