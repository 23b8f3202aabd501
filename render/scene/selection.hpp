#pragma once

#include <variant>
#include <vector>

#include "render/base/value_range.hpp"
#include "render/scene/camera.hpp"

// How parts of the scan were chosen. A scene keeps these recipes, and never the voxels that they give.
namespace pitchlight {

inline constexpr ValueRange every_value{-1e300, 1e300};

// The voxels whose physical values lie in a range, as parts that are connected through their faces.
struct Threshold {
  Selection selection;
  ValueRange range = every_value;
  Box crop = no_crop;
  std::uint64_t least_voxels = 1;  // Smaller parts are dropped.
  std::uint64_t largest = 0;       // Only so many of the largest are kept. 0 for all.
  bool enclosed = false;  // Parts that reach a face of the crop are dropped, as the air around pores is.

  bool operator==(const Threshold&) const = default;
};

// All that a camera sees through an outline, at any depth.
struct Lasso {
  Camera camera;
  std::vector<glm::dvec2> outline;  // In picture heights from the middle, right and up.
  // The scan's matrix when it was drawn, if that was not the file's own. So it stays on the same voxels.
  std::optional<glm::dmat4> scan_matrix;

  bool operator==(const Lasso&) const = default;
};

struct MaskStep {
  std::variant<Lasso, Threshold> shape;
  bool keeps = false;  // It removes all else, and not the shape.

  bool operator==(const MaskStep&) const = default;
};

// Each works on what the earlier ones have left.
using MaskSteps = std::vector<MaskStep>;

// Labels that are the parts of a threshold.
struct PartsRecipe {
  Threshold threshold;
  MaskSteps mask;

  bool operator==(const PartsRecipe&) const = default;
};

}  // namespace pitchlight
