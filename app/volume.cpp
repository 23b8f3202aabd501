#include "app/volume.hpp"

#include <algorithm>

namespace pitchlight {

void Layer::sample_plane(const SamplePlane& plane, std::span<float> samples) const {
  const glm::dvec3 factor = to_vector(reduction.factor);
  hold().backend->sample_plane({reduction.to_reduced(plane.origin), plane.across / factor,
                                plane.down / factor, plane.size, plane.interpolate},
                               samples);
}

Layer::Hold Layer::hold() const {
  std::shared_lock lock(mutex_);
  return {std::move(lock), backend_.get(), evicted_};
}

const Layer* Volume::channel(std::uint64_t index) const {
  const auto found =
      std::ranges::find(channels, index, [](const auto& layer) { return layer->selection.channel; });
  return found == channels.end() ? nullptr : found->get();
}

std::vector<std::shared_ptr<Layer>> Volume::layers() const {
  std::vector<std::shared_ptr<Layer>> all = channels;
  if (labels) all.push_back(labels);
  return all;
}

bool Volume::evicted() const {
  return std::ranges::any_of(layers(), &Layer::evicted);
}

}  // namespace pitchlight
