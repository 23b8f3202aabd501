#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "tests/files/dicom_files.hpp"

namespace pitchlight::testing {

struct SegmentFrame {
  std::uint16_t segment = 1;
  double z = 0;
  std::string pixels;  // 5x3 digits, each a pixel's value.
};

// Series 9, with pixels of 2 by 3 mm in slices 4 mm apart. The segments are numbered from 1, and the first is
// red.
Dicom segmentation(const std::vector<std::string>& names, const std::vector<SegmentFrame>& frames,
                   const std::string& type = "BINARY");

}  // namespace pitchlight::testing
