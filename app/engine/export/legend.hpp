#pragma once

#include "io/picture/drawing.hpp"
#include "render/cache/lease.hpp"

namespace pitchlight {

// What a legend needs to know of a scene's voxels.
struct LegendFacts {
  ValueRange data;  // Of the scan's first channel.
  std::span<const LabelId> label_ids;
  std::span<const LeasedField> fields;
};

LegendFacts legend_of(const Lease& lease);

// Colour bars on the right, and the names of the labels on the left.
void add_legend(Drawing& drawing, const Scene& scene, const VolumeInfo& volume, const LegendFacts& facts,
                ImageSize image);
// For a slice, which has the colours of added volumes and of labels, but its own shades for the scan.
void add_slice_legend(Drawing& drawing, Scene scene, const LegendFacts& facts, ImageSize image);

}  // namespace pitchlight
