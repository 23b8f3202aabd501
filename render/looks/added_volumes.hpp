#pragma once

#include "render/looks/first_layers.hpp"

// The volumes that a scene shows beside its scan, each on its own grid.
namespace pitchlight {

// The source need not be open yet. The new layer has no look until fit_added_layers(). Throws InputError for
// one too many.
Layer& add_volume(Scene& scene, const SampledVolume& scan, std::size_t source, std::uint64_t channel = 0);
void fit_added_layers(Scene& scene, const SampledVolume& scan);

void remove_volume(Scene& scene, const SampledVolume& scan, std::size_t source);

// Turned on, the added volumes go to the right, and the rest to the left. With none, the last layer goes to
// the right. Throws InputError for a scene of one layer.
void set_side_by_side(Scene& scene, const SampledVolume& scan, bool on);

}  // namespace pitchlight
