#include "render/volume/crop.hpp"

#include <glm/common.hpp>

#include <glm/vector_relational.hpp>
#include "render/base/errors.hpp"
#include "render/volume/boxes.hpp"

namespace pitchlight {

Box cropped_box(const Box& crop, Size3 whole) {
  const Box box = drawn_box(whole);
  return {glm::mix(box.low, box.high, glm::clamp(crop.low, 0.0, 1.0)),
          glm::mix(box.low, box.high, glm::clamp(crop.high, 0.0, 1.0))};
}

Box cut_box(const Box& crop, Size3 whole) {
  constexpr glm::dvec3 far(1e30);
  const Box box = cropped_box(crop, whole);
  return {glm::mix(box.low, -far, glm::lessThanEqual(crop.low, no_crop.low)),
          glm::mix(box.high, far, glm::greaterThanEqual(crop.high, no_crop.high))};
}

std::optional<Region> voxels_in(const Box& box, Size3 whole) {
  constexpr double slack = 1e-6;  // A face that was meant to lie on a voxel keeps it, however it was rounded.
  const glm::dvec3 low = glm::max(glm::ceil(box.low - slack), 0.0),
                   high = glm::min(glm::floor(box.high + slack), to_vector(whole) - 1.0);
  if (!glm::all(glm::lessThanEqual(low, high))) return std::nullopt;
  return Region{as_index(Counts3(low)), as_size(Counts3(high - low + 1.0))};
}

Region cropped_voxels(const Box& crop, Size3 whole) {
  const std::optional<Region> region = voxels_in(cropped_box(crop, whole), whole);
  if (!region) throw InputError("The crop is so thin that it holds no voxel.");
  return *region;
}

}  // namespace pitchlight
