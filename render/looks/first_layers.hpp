#pragma once

#include <functional>

#include "render/scene/scene.hpp"
#include "render/survey/statistics.hpp"

// Automatic looks for channels, RGB and labels.
namespace pitchlight {

// The scan, as far as choosing a look goes.
struct SampledVolume {
  VolumeInfo info;
  std::function<ValueSample(std::uint64_t channel)> values;
  std::function<SampledVolume(std::size_t source)> added;  // The scene's other volumes.

  SampledVolume of(const Layer& layer) const { return layer.source == 0 ? *this : added(layer.source); }
};

// Samples each channel when it is first asked for, over several time steps. The source must outlive the
// result.
SampledVolume sampled(const VolumeSource& source, std::uint64_t step);

// The values that a layer's transfer function takes: with RGB, alpha or the brightest colour.
ValueSample axis_values(const Layer& layer, const SampledVolume& volume);

// The automatic transfer function of one of the scene's layers, in its mode. Among several channels, each
// keeps its colour.
TransferFunction fitted_transfer(const Scene& scene, const Layer& layer, const SampledVolume& volume);

// Makes `change` to the list of layers. Transfer functions that were automatic become so again, since they
// depend on what else is in their view.
void rearrange(Scene& scene, const SampledVolume& volume, const std::function<void()>& change);

// A projection needs another transfer function than a volume rendering does, so each keeps its own. One that
// a layer has not had yet is the automatic one, or with `keep_present` the one that is in use.
void set_mode(Scene& scene, const SampledVolume& volume, RenderMode mode, bool keep_present = false);

// Shows the scan as one layer. Throws InputError where it cannot be shown so.
void show_as(Scene& scene, const SampledVolume& volume, Look look);

// Shows exactly these channels, in this order. Those that were on show keep their look, unless it was the
// automatic one. Throws InputError for channels that the volume lacks, or too many.
void show_channels(Scene& scene, const SampledVolume& volume, const std::vector<std::uint64_t>& channels);

// Red, green and blue as three channels in those colours.
void split_colours(Scene& scene, const SampledVolume& volume);

// Takes a first scene of one channel on to all that the file holds: its own colours, or its stains.
void show_whole_file(Scene& scene, const SampledVolume& volume);

// Draws the labels of a source over the scan, in place of any others; or with no source, takes them away.
void set_segmentation(Scene& scene, const SampledVolume& volume, std::optional<std::size_t> source);

// Lists the labels that a segmentation itself names, except those that are listed already.
void name_labels(const VolumeInfo& segmentation, LabelLook& look);

}  // namespace pitchlight
