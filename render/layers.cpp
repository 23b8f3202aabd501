#include "render/layers.hpp"

#include <algorithm>

#include "render/kernel/label_colour.hpp"

namespace pitchlight {

Label LabelLook::label(std::int32_t id) const {
  const auto found = std::ranges::lower_bound(listed, id, {}, &Label::id);
  if (found != listed.end() && found->id == id) return *found;
  const kernel::Vec3 colour = kernel::own_colour(id);
  return {.id = id, .colour = {colour.x, colour.y, colour.z}, .visible = unlisted_visible && id > 0};
}

}  // namespace pitchlight
