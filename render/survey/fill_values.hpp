#pragma once

#include "render/survey/survey.hpp"

namespace pitchlight {

// Finds the values that stand for no data, lists them in `survey.fills` and makes them NaN in its points.
// Such a value is the least or the greatest, is repeated exactly, and lies apart from data that has a shape
// of its own.
void take_out_fills(Survey& survey);

}  // namespace pitchlight
