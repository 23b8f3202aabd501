#pragma once

#include "render/scene/layer.hpp"

namespace pitchlight {

inline constexpr std::array all_render_modes{RenderMode::dvr,  RenderMode::mip, RenderMode::minip,
                                             RenderMode::mean, RenderMode::iso, RenderMode::cinematic};

}  // namespace pitchlight
