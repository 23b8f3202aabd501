#pragma once

#include "render/base/progress.hpp"
#include "render/cache/texels.hpp"

namespace pitchlight {

// What a dense field of a volume would know, found without holding its voxels.
struct CellSurvey {
  std::vector<std::byte> ranges;  // For kernel::RangesView.
  TexelRange range;
  bool has_gaps = false;
};

CellSurvey survey_cells(const VolumeSource& source, Selection selection, const TexelFormat& format,
                        const Progress& progress);

}  // namespace pitchlight
