#include "render/volume/crop.hpp"

#include <glm/common.hpp>

#include "render/volume/boxes.hpp"

namespace pitchlight {

Box cropped_box(const Box& crop, Size3 whole) {
  const Box box = drawn_box(whole);
  return {glm::mix(box.low, box.high, glm::clamp(crop.low, 0.0, 1.0)),
          glm::mix(box.low, box.high, glm::clamp(crop.high, 0.0, 1.0))};
}

Region region_around(const Box& box, Size3 whole) {
  // A crop that was meant to end on a voxel must not take in the next one through rounding.
  constexpr double slack = 1e-3;
  const glm::dvec3 last = to_vector(whole) - 1.0, zero(0.0);
  const glm::dvec3 low = glm::clamp(glm::floor(box.low + slack), zero, glm::max(last - 1.0, zero));
  const glm::dvec3 high = glm::min(glm::max(glm::ceil(box.high - slack), low + 1.0), last);
  const glm::vec<3, std::uint64_t> origin(low), size(high - low + 1.0);
  return {{origin.x, origin.y, origin.z}, {size.x, size.y, size.z}};
}

}  // namespace pitchlight
