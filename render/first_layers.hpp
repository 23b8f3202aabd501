#pragma once

#include <functional>

#include "render/scene.hpp"
#include "render/statistics.hpp"

// Automatic looks for channels, RGB and labels.
namespace pitchlight {

// A volume as far as choosing a look goes.
struct SampledVolume {
  VolumeInfo info;
  std::function<ValueSample(std::uint64_t channel)> values;
  bool under_labels = false;  // A segmentation has to show through it.
};

// Samples each channel when it is first asked for. The source must outlive the result.
SampledVolume sampled(const VolumeSource& source, std::uint64_t frame);

// The values that the selected transfer function's axis stands for: with RGB, alpha or the brightest colour.
ValueSample axis_values(const Scene& scene, const SampledVolume& volume);

// The automatic transfer function of one of the scene's channels, in its mode. Among several channels, each
// keeps its colour.
TransferFunction fitted_transfer(const Scene& scene, const SampledVolume& volume, std::uint64_t channel);
void fit_transfers(Scene& scene, const SampledVolume& volume);  // Every channel's.

// Throws InputError where the volume cannot be shown so.
void show_as(Scene& scene, const SampledVolume& volume, Colouring colouring);

// Shows exactly these channels, the first of them selected. Those that were on show keep their look, unless
// it was the automatic one. Throws InputError for channels that the volume lacks, or too many.
void show_channels(Scene& scene, const SampledVolume& volume, const std::vector<std::uint64_t>& indices);

// Red, green and blue as three channels in those colours.
void split_colours(Scene& scene, const SampledVolume& volume);

// Takes a first scene of one channel on to all that the file holds: its own colours, or up to four stains.
void show_whole_file(Scene& scene, const SampledVolume& volume);

// For a segmentation that has just come or gone: transfer functions that were automatic become so again.
void follow_labels(Scene& scene, const SampledVolume& volume);

// Why these values are no label ids. Empty where they can be.
std::string why_not_labels(const ValueSample& values);

}  // namespace pitchlight
