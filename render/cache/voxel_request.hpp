#pragma once

#include <memory>
#include <vector>

#include "render/levels/pyramid.hpp"
#include "render/scene/scene.hpp"

namespace pitchlight {

// The volumes that a scene's layers refer to. Those that none refers to may be null.
using Sources = std::vector<SharedSource>;

// What the pictures of a scene take besides its voxels.
struct DrawingNeeds {
  std::uint64_t pixels = 0;  // The most that are drawn in one call.
  bool window = false;  // They are shown through buffers of the window's own, and may be exported meanwhile.
  bool light = false;   // Shadows, occlusion or the cinematic mode may be drawn.
  bool steps = false;   // Time may move on, so a series needs room for its next step.
  bool two_views = false;  // Side by side in the window, each with a renderer of its own.

  bool operator==(const DrawingNeeds&) const = default;
};

// One channel of one source.
struct FieldName {
  std::size_t source = 0;
  std::uint64_t channel = 0;
  bool labels = false;  // Its values are ids.

  bool operator==(const FieldName&) const = default;
};

// The voxels that a scene needs, those of hidden layers too.
struct VoxelRequest {
  Sources sources;
  std::vector<FieldName> fields = std::vector<FieldName>(1);  // The first is the scan's, and is loaded first.
  std::uint64_t step = 0;
  Pooling pooling = Pooling::mean;  // For coarse levels, where `greatest` is of physical values.
  DrawingNeeds drawing;
  bool streamed = false;  // Even if it fits. For measuring what bricks cost.
  MaskSteps mask;
  std::map<std::size_t, Placement> placements;  // By source, where one has any.

  const VolumeInfo& info(std::size_t source) const { return sources.at(source)->info(); }
  bool is_open() const;         // No source that it needs is null.
  std::uint64_t steps() const;  // Of the longest series.
  // As it lies in the scene. The others are as their files have them.
  VolumeInfo placed(FieldName field, VolumeInfo own, const VolumeInfo& scan) const;
  SharedSource placed_source(FieldName field) const;
  SharedSource source_of(FieldName field) const;  // That its voxels are read from.
  Selection selection_of(FieldName field) const;
  VoxelType held_type(FieldName field) const;  // Of the voxels that are uploaded.
  VoxelRequest at_step(std::uint64_t other) const;
  bool operator==(const VoxelRequest&) const = default;
};

FieldName field_of(const Layer& layer);  // With RGB, it is one of several.
// The fields that a layer is drawn from. `volume` is the scan.
std::vector<FieldName> fields_of(const Layer& layer, const VolumeInfo& volume);

// Sources past the end of the list are left null, for the caller to open.
VoxelRequest request_for(const Scene& scene, const Sources& sources, DrawingNeeds drawing = {});

// Throws InputError for a channel or a step that a source lacks, and LiesApart.
void check_request(const VoxelRequest& request);

}  // namespace pitchlight
