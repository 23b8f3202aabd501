#pragma once

#include "cuda/lab/catalogue.hpp"

namespace pitchlight::gui {

// A few rows of a copy's source and destination, to scale: where each was meant to go, and where it went.
void draw_memory(const lab::Case& which);

}  // namespace pitchlight::gui
