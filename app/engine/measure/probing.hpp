#pragma once

#include "app/engine/measure/picking.hpp"

namespace pitchlight {

struct ChannelReading {
  FieldName field;
  std::string title;                   // "DAPI", "Channel 1", "Red" or "Value".
  std::optional<double> stored;        // Empty if the file can no longer be read, or is still being read.
  const VolumeInfo* volume = nullptr;  // The lease's.
};

// What the files themselves hold at one place, in all that a scene shows.
struct Readings {
  Index3 voxel;
  glm::dvec3 world;  // The voxel's centre.
  std::vector<ChannelReading> channels;
  std::optional<Label> label;      // Empty over the background.
  std::vector<Label> overlapping;  // The other segments that have the voxel.
};

std::optional<Readings> readings_at(const Lease& lease, const Scene& scene, glm::dvec3 world);

// Voxels of a streamed volume are read in the background. While this holds, readings may lack them.
bool is_probing(const Lease& lease);

std::string label_text(const Label& label);  // "Liver (7)", or "Label 7".

std::string labels_text(const Readings& readings);  // Of all that have the voxel.

// All of it on one line. Empty outside the volume.
std::string probe_line(const Lease& lease, const Scene& scene, glm::dvec3 world);

}  // namespace pitchlight
