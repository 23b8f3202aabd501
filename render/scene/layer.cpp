#include "render/scene/layer.hpp"

#include <glm/common.hpp>

#include <algorithm>

namespace pitchlight {
namespace {

// Hues step by the golden angle, so that near ids differ most.
glm::dvec3 own_colour(LabelId id) {
  const auto step = static_cast<std::uint32_t>((id ^ id >> 32) - 1);
  const float hue = static_cast<float>(step * 2654435769U >> 8) * 0x1p-24f * 6;
  const float brightest = step % 2 == 0 ? 0.95f : 0.8f, dimmest = step % 3 == 2 ? 0.45f : 0.25f;
  const glm::vec3 shares(std::abs(hue - 3) - 1, 2 - std::abs(hue - 2), 2 - std::abs(hue - 4));
  return dimmest + (brightest - dimmest) * glm::clamp(shares, 0.0f, 1.0f);
}

}  // namespace

Label LabelLook::label(LabelId id) const {
  if (std::optional<Label> found = listed.find(id)) return std::move(*found);
  return {.id = id, .colour = own_colour(id), .visible = unlisted_visible && id > 0};
}

Label LabelLook::shown_at(const VolumeInfo& labels, LabelId value) const {
  if (labels.label_sets.empty()) return label(value);
  const std::vector<LabelId>& ids = labels.label_sets.at(value);
  const auto visible = std::ranges::find_if(ids, [this](LabelId id) { return label(id).visible; });
  return label(visible != ids.end() ? *visible : ids.empty() ? 0 : ids.front());
}

}  // namespace pitchlight
