#include "render/volume/crop.hpp"

#include <glm/common.hpp>

#include "render/volume/boxes.hpp"

namespace pitchlight {

Box cropped_box(const Box& crop, Size3 whole) {
  const Box box = drawn_box(whole);
  return {glm::mix(box.low, box.high, glm::clamp(crop.low, 0.0, 1.0)),
          glm::mix(box.low, box.high, glm::clamp(crop.high, 0.0, 1.0))};
}

}  // namespace pitchlight
