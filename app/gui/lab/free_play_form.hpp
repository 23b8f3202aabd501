#pragma once

#include "cuda/lab/free_play.hpp"

namespace pitchlight::gui {

// The fields of one copy, and the rules' verdict on them. Returns true if any changed.
bool free_play_form(lab::FreePlay& play, const lab::Gpu& gpu);

}  // namespace pitchlight::gui
