#pragma once

#include <glm/vec2.hpp>

#include "app/gui/display/texture.hpp"
#include "app/gui/widgets/widgets.hpp"
#include "copy3d/finding.hpp"
#include "cuda/lab/catalogue.hpp"

// What the lab's pages and the view of a trace have in common.
namespace pitchlight::gui {

ImU32 verdict_colour(std::string_view verdict);
void draw_finding(const copy3d::Finding& finding);

// The tried code beside the right code, with the lines that differ marked. Unless `whole`, lines far from a
// difference are left out.
void draw_listings(const lab::Case& which, bool whole);

// A square picture in a well of this size, which the user drags to change `turn`: yaw and pitch, in radians.
// `picture` may be null.
void turnable_picture(const char* id, ImVec2 size, const Texture* picture, std::string_view title,
                      glm::dvec2& turn);

// At the right of a dialog's title. True if it or Escape was pressed.
bool close_button();

}  // namespace pitchlight::gui
