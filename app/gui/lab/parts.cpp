#include "app/gui/lab/parts.hpp"

#include <algorithm>

#include "cuda/lab/listing.hpp"

namespace pitchlight::gui {
namespace {

constexpr std::size_t context_lines = 3;
constexpr double radians_a_pixel = 0.01;

void code_cell(const std::string& line, bool marked, ImU32 mark) {
  ImGui::TableNextColumn();
  ImGui::TableSetBgColor(ImGuiTableBgTarget_CellBg, marked ? colour::faded(mark, 0.16F) : colour::well);
  wrapped(line, marked ? mark : colour::muted, Font::small_mono);
}

}  // namespace

ImU32 verdict_colour(std::string_view verdict) {
  if (verdict == "ok") return colour::good;
  return verdict == "refused" ? colour::warning : colour::bad;
}

void draw_finding(const copy3d::Finding& finding) {
  wrapped(finding.message);
  landmark("finding " + finding.rule);
  wrapped("Fix: " + finding.fix, colour::good);
}

void draw_listings(const lab::Case& which, bool whole) {
  const std::vector<lab::ComparedLine> lines = compare_listings(which);
  const bool two = std::ranges::any_of(lines, &lab::ComparedLine::differs);
  const bool harmless = which.group == lab::Group::harmless;
  ImGui::PushStyleVar(ImGuiStyleVar_CellPadding, px(8, 1));
  if (ImGui::BeginTable(
          "listings", two ? 2 : 1,
          ImGuiTableFlags_SizingStretchSame | ImGuiTableFlags_BordersInnerV | ImGuiTableFlags_PadOuterX)) {
    if (two) {
      ImGui::TableNextColumn();
      text(which.group == lab::Group::mistake ? "Wrong" : "Tried", colour::text, Font::strong);
      ImGui::TableNextColumn();
      text(harmless ? "Usual" : "Right", colour::text, Font::strong);
    }
    bool skipping = false;
    for (std::size_t i = 0; i < lines.size(); ++i) {
      const std::size_t first = i - std::min(i, context_lines),
                        last = std::min(i + context_lines + 1, lines.size());
      const bool shown =
          whole || !two ||
          std::ranges::any_of(std::span(lines).subspan(first, last - first), &lab::ComparedLine::differs);
      if (shown || !skipping) {
        const bool marked = lines[i].differs();
        code_cell(shown ? lines[i].tried : "...", marked, harmless ? colour::warning : colour::bad);
        if (two) code_cell(shown ? lines[i].right : "...", marked, colour::good);
      }
      skipping = !shown;
    }
    ImGui::EndTable();
  }
  ImGui::PopStyleVar();
}

void turnable_picture(const char* id, ImVec2 size, const Texture* picture, std::string_view title,
                      glm::dvec2& turn) {
  hot_spot(id, size, "Drag to turn.");
  if (ImGui::IsItemActive()) {
    const ImVec2 moved = ImGui::GetIO().MouseDelta;
    turn += glm::dvec2(-moved.x, moved.y) * radians_a_pixel;
  }
  const Rect frame{ImGui::GetItemRectMin(), ImGui::GetItemRectMax()};
  const ImVec2 half = ImVec2(1, 1) * (std::min(size.x, size.y) / 2);
  canvas().AddRectFilled(frame.low, frame.high, colour::well, px(6));
  if (picture != nullptr) canvas().AddImage(picture->id(), frame.centre() - half, frame.centre() + half);
  draw_text(frame.low + px(10, 8), title, colour::muted);
}

bool close_button() {
  const ImVec2 cursor = ImGui::GetCursorPos();
  ImGui::SetCursorPos({ImGui::GetWindowWidth() - px(100), px(16)});
  const bool pressed = button("Close", {}, px(80));
  ImGui::SetCursorPos(cursor);
  return pressed || (escape_pressed() && !ImGui::GetIO().WantTextInput);
}

}  // namespace pitchlight::gui
