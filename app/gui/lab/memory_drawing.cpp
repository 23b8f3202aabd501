#include "app/gui/lab/memory_drawing.hpp"

#include <fmt/core.h>

#include "app/gui/widgets/widgets.hpp"
#include "cuda/lab/row_map.hpp"

namespace pitchlight::gui {
namespace {

constexpr std::array row_inks{colour::blue, colour::accent, colour::good,   colour::violet,
                              colour::teal, colour::bad,    colour::warning};
constexpr float line_height = 19, title_height = 22;  // Design pixels.

void draw_bar(ImVec2 low, ImVec2 high, ImU32 fill, std::string_view label, ImU32 ink) {
  canvas().AddRectFilled(low, {std::max(high.x - 1, low.x + 1), high.y}, fill, px(2));
  if (text_size(label, Font::small).x + px(4) < high.x - low.x)
    draw_text((low + high) * 0.5F, label, ink, Font::small, {0.5F, 0.5F});
}

void draw_window(const lab::RowWindow& window, std::string_view title, ImVec2 corner, float width,
                 float scale) {
  const std::uint64_t row = window.memory.row().value(), pitch = window.memory.pitch.value();
  draw_text(corner, shortened(fmt::format("{}, pitch {}", title, pitch), width, Font::small), colour::muted);
  const auto at = [&](std::uint64_t line, std::uint64_t x) {
    return corner + ImVec2(scale * static_cast<float>(x),
                           px(title_height + line_height * static_cast<float>(line - window.first)));
  };
  const ImVec2 down = px(0, line_height - 2);
  for (std::uint64_t line = window.first; line < window.first + window.count; ++line) {
    draw_bar(at(line, 0), at(line, row) + down, colour::control_hovered, "not written", colour::muted);
    if (pitch > row) draw_bar(at(line, row), at(line, pitch) + down, colour::well, "padding", colour::faint);
  }
  for (const lab::RowPiece& piece : window.pieces) {
    const ImU32 fill = piece.source_row ? row_inks.at(*piece.source_row % row_inks.size()) : colour::faint;
    const std::string label =
        !piece.source_row ? "padding"
                          : fmt::format("row {}{}", *piece.source_row,
                                        piece.source_x > 0 ? fmt::format(" +{}", piece.source_x) : "");
    draw_bar(at(piece.row, piece.x), at(piece.row, piece.x + piece.size) + down, fill, label, colour::well);
  }
  // Where the part that is read ends, over whatever has landed there.
  if (pitch > row)
    canvas().AddLine(at(window.first, row), at(window.first + window.count, row), colour::text, px(1.5F));
}

}  // namespace

void draw_memory(const lab::Case& which) {
  const lab::RowMap map = map_rows(which);
  const std::array windows{std::pair{&map.source, "The source's rows"},
                           std::pair{&map.meant, "Where they were meant to go"},
                           std::pair{&map.went, map.refused ? "Nothing went" : "Where they went"}};
  std::uint64_t pitches = 0, lines = 0;
  for (const auto& [window, title] : windows) {
    pitches = std::max(pitches, window->memory.pitch.value());
    lines = std::max(lines, window->count);
  }
  const float room = std::max(ImGui::GetContentRegionAvail().x, px(60)), between = px(16),
              width = (room - 2 * between) / 3;
  hot_spot("memory drawing", {room, px(title_height + line_height * static_cast<float>(lines))},
           "Memory to scale, one pitch to a line. Colours follow the source's rows, and \"+32\" starts 32 "
           "bytes into one. Nothing reads what lands right of the white line. This is worked out from the "
           "call's numbers.");
  ImVec2 corner = ImGui::GetItemRectMin();
  for (const auto& [window, title] : windows) {
    draw_window(*window, title, corner, width, width / static_cast<float>(pitches));
    corner.x += width + between;
  }
}

}  // namespace pitchlight::gui
