#pragma once

#include <string_view>

namespace pitchlight {

std::string_view version();

}  // namespace pitchlight
