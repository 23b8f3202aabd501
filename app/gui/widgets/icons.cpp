#include "app/gui/widgets/icons.hpp"

#include <array>
#include <vector>

#include "app/gui/widgets/widgets.hpp"

namespace pitchlight::gui {
namespace {

using Strokes = std::vector<std::vector<ImVec2>>;  // Design pixels from the icon's centre.

// In the order of enum Icon.
const Strokes& strokes_of(Icon icon) {
  // clang-format off
  static const std::array<Strokes, 20> icons{{
    {{{-4, -7}, {-4, 5}, {-1, 2.5F}, {1.5F, 7.5F}, {3.5F, 6.5F}, {1.2F, 1.7F}, {5, 1.5F}, {-4, -7}}},
    {{{-8, 4}, {4, -8}, {8, -4}, {-4, 8}, {-8, 4}}, {{-4.5F, 0.5F}, {-2.5F, 2.5F}}, {{-2, -2}, {0, 0}}, {{0.5F, -4.5F}, {2.5F, -2.5F}}},
    {{{-4, -8}, {-4, 4}, {8, 4}}, {{-8, -4}, {4, -4}, {4, 8}}},
    {{{-6, 2}, {-6, -6}, {2, -6}}, {{6, -2}, {6, 6}, {-2, 6}}, {{-8, 8}, {8, -8}}},
    {{{-7, -7}, {7, -7}, {7, 7}, {-7, 7}, {-7, -7}}, {{-7, 2}, {7, 2}}, {{-2.3F, 2}, {-2.3F, 7}}, {{2.3F, 2}, {2.3F, 7}}},
    {{{-7, -3}, {-7, -7}, {-3, -7}}, {{3, -7}, {7, -7}, {7, -3}}, {{7, 3}, {7, 7}, {3, 7}}, {{-3, 7}, {-7, 7}, {-7, 3}}, {{-2, -2}, {2, -2}, {2, 2}, {-2, 2}, {-2, -2}}},
    {{{0, -8}, {7, -4}, {7, 4}, {0, 8}, {-7, 4}, {-7, -4}, {0, -8}}, {{-7, -4}, {0, 0}, {7, -4}}, {{0, 0}, {0, 8}}},
    {{{-3, -6.5F}, {-6.5F, -3}, {-3, 0.5F}}, {{-6, -3}, {2, -3}, {5, -1.7F}, {6.3F, 1.3F}, {5, 4.3F}, {2, 5.5F}, {-2, 5.5F}}},
    {{{3, -6.5F}, {6.5F, -3}, {3, 0.5F}}, {{6, -3}, {-2, -3}, {-5, -1.7F}, {-6.3F, 1.3F}, {-5, 4.3F}, {-2, 5.5F}, {2, 5.5F}}},
    {{{-5, -5}, {5, -5}, {5, 5}, {-5, 5}, {-5, -5}}, {{-2, -8}, {-2, -5}}, {{2, -8}, {2, -5}}, {{-2, 8}, {-2, 5}}, {{2, 8}, {2, 5}},
     {{-8, -2}, {-5, -2}}, {{-8, 2}, {-5, 2}}, {{8, -2}, {5, -2}}, {{8, 2}, {5, 2}}},
    {{{0, 3}, {0, -7}}, {{-3.5F, -3.5F}, {0, -7}, {3.5F, -3.5F}}, {{-7, 2}, {-7, 7}, {7, 7}, {7, 2}}},
    {{{1, -5}, {5, -5}, {5, -1}}, {{-1, 5}, {-5, 5}, {-5, 1}}, {{-5, 5}, {5, -5}}},
    {{{-4, -4}, {4, 4}}, {{-4, 4}, {4, -4}}},
    {{{0, 6}, {0, -6}}, {{-5, -1}, {0, -6}, {5, -1}}},
    {{{-7, -5}, {-2, -5}, {0, -3}, {7, -3}, {7, 5}, {-7, 5}, {-7, -5}}},
    {{{-5, -6}, {1, -6}, {5, -2}, {5, 6}, {-5, 6}, {-5, -6}}},
    {{{-8, 0}, {-5, -3.3F}, {-2, -4.6F}, {2, -4.6F}, {5, -3.3F}, {8, 0}, {5, 3.3F}, {2, 4.6F}, {-2, 4.6F}, {-5, 3.3F}, {-8, 0}},
     {{-2, 0}, {-1.4F, -1.4F}, {0, -2}, {1.4F, -1.4F}, {2, 0}, {1.4F, 1.4F}, {0, 2}, {-1.4F, 1.4F}, {-2, 0}}},
    {{{-7, -1}, {-4.5F, 1.5F}, {-2, 2.6F}, {2, 2.6F}, {4.5F, 1.5F}, {7, -1}}, {{-4.5F, 1.5F}, {-6, 4}}, {{0, 2.6F}, {0, 5.4F}}, {{4.5F, 1.5F}, {6, 4}}},
    {{{-5, -8}, {3, 3}, {5.5F, 3}, {6.8F, 5}, {5.5F, 7.2F}, {3, 7.2F}, {1.8F, 5}, {3, 3}},
     {{5, -8}, {-3, 3}, {-5.5F, 3}, {-6.8F, 5}, {-5.5F, 7.2F}, {-3, 7.2F}, {-1.8F, 5}, {-3, 3}}},
    {{{-7, -6}, {-7, 6}, {7, 6}}, {{-5, 3}, {-2, -3}, {1, 1}, {6, -5}}},
  }};
  // clang-format on
  return icons.at(static_cast<std::size_t>(icon));
}

}  // namespace

void draw_icon(Icon icon, ImVec2 centre, ImU32 ink) {
  centre = {static_cast<float>(static_cast<int>(centre.x)) + 0.5F,
            static_cast<float>(static_cast<int>(centre.y)) + 0.5F};
  for (const std::vector<ImVec2>& stroke : strokes_of(icon)) {
    const bool closed = stroke.front().x == stroke.back().x && stroke.front().y == stroke.back().y;
    for (std::size_t i = closed ? 1 : 0; i < stroke.size(); ++i)
      canvas().PathLineTo(centre + stroke[i] * px(1));
    canvas().PathStroke(ink, closed ? ImDrawFlags_Closed : ImDrawFlags_None, px(1.3F));
  }
}

float icon_button_width(const char* name, Caption caption) {
  return px(30) + (caption == Caption::shown ? text_size(name).x + px(10) : 0);
}

bool icon_button(const char* name, Icon icon, std::string_view help, Caption caption, bool on) {
  const ImVec2 low = ImGui::GetCursorScreenPos(), size{icon_button_width(name, caption), px(28)};
  const bool pressed = hot_spot(name, size, help);
  const bool hovered = ImGui::IsItemHovered();
  if (on || hovered) {
    canvas().AddRectFilled(low, low + size, on ? colour::faded(colour::accent, 0.16F) : colour::control,
                           px(6));
  }
  const ImU32 ink = ImGui::GetColorU32(on ? colour::accent : (hovered ? colour::text : colour::muted));
  draw_icon(icon, low + px(15, 14), ink);
  if (caption == Caption::shown) draw_text(low + px(30, 14), name, ink, Font::body, {0, 0.5F});
  return pressed;
}

}  // namespace pitchlight::gui
