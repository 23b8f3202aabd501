#pragma once

#include <glm/vec3.hpp>

#include <cstdint>
#include <span>
#include <vector>

#include "io/volume/dicom/planes.hpp"

namespace pitchlight::io::dicom {

// Even slices for a segmentation. Unlike a scan's, its gaps are empty and are never filled in.
struct SegmentGrid {
  glm::dvec3 step{0.0};
  std::vector<const Slice*> slices;  // Null where nothing is segmented.
  bool resampled = false;            // The stored slices are uneven, so each of these is the nearest.
};

// `slices` have positions, and are in order along the normal. Throws InputError where no grid holds them.
SegmentGrid fit_segment_grid(std::span<const Slice> slices);

}  // namespace pitchlight::io::dicom
