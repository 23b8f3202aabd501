#pragma once

#include <string_view>

#include "render/volume/volume_info.hpp"

namespace pitchlight::io {

// For DICOM's codes, such as "CT", and the words that other headers use for them, in any case.
DataKind kind_of_modality(std::string_view modality);

}  // namespace pitchlight::io
