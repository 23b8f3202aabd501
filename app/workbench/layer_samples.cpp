#include "app/workbench/layer_samples.hpp"

#include <algorithm>
#include <cmath>

namespace pitchlight {
namespace {

// Outside the region that is resident in detail, the overview fills in.
template <class Find>
std::vector<float> samples_with_overview(const Volume& volume, const SamplePlane& plane, Find find) {
  std::vector<float> values(plane.size.pixels(), NAN);
  if (const Layer* layer = find(volume)) layer->sample_plane(plane, values);
  if (const Layer* around = volume.overview ? find(*volume.overview) : nullptr) {
    std::vector<float> coarse(values.size());
    around->sample_plane(plane, coarse);
    std::ranges::transform(values, coarse, values.begin(),
                           [](float fine, float other) { return std::isnan(fine) ? other : fine; });
  }
  return values;
}

}  // namespace

std::vector<float> channel_samples(const Volume& volume, std::uint64_t channel, const SamplePlane& plane) {
  return samples_with_overview(volume, plane, [channel](const Volume& of) { return of.channel(channel); });
}

const Layer* label_layer(const Volume& volume, const Scene& scene) {
  return scene.colouring == Colouring::labels ? volume.channel(scene.selection.channel) : volume.labels.get();
}

std::vector<std::int32_t> label_samples(const Volume& volume, const Scene& scene, SamplePlane plane) {
  std::vector<std::int32_t> ids(plane.size.pixels());
  const Layer* layer = label_layer(volume, scene);
  if (layer == nullptr) return ids;
  const auto own_index = [&](glm::dvec3 index) {
    return layer->info().to_index(volume.info().to_world(index));
  };
  const glm::dvec3 origin = own_index(plane.origin);
  plane = {origin, own_index(plane.origin + plane.across) - origin,
           own_index(plane.origin + plane.down) - origin, plane.size, false};
  const std::vector<float> values =
      samples_with_overview(volume, plane, [&](const Volume& of) { return label_layer(of, scene); });
  std::ranges::transform(values, ids.begin(), [](float value) {
    return value > 0 && value <= greatest_label_id ? static_cast<std::int32_t>(std::lrint(value)) : 0;
  });
  return ids;
}

}  // namespace pitchlight
