#pragma once

#include <string_view>

namespace pitchlight {

// The key of the text in which a PNG file carries its scene.
inline constexpr std::string_view png_scene_keyword = "pitchlight-scene";

}  // namespace pitchlight
