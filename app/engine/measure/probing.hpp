#pragma once

#include "app/engine/measure/picking.hpp"

namespace pitchlight {

struct ChannelReading {
  std::uint64_t channel = 0;
  std::string title;             // "DAPI", "Channel 1", "Red" or "Value".
  std::optional<double> stored;  // Empty if the file can no longer be read, or is still being read.
};

// What the files themselves hold at one place, in all that a scene shows.
struct Readings {
  Index3 voxel;
  glm::dvec3 world;  // The voxel's centre.
  std::vector<ChannelReading> channels;
  std::optional<Label> label;  // Empty over the background.
};

std::optional<Readings> readings_at(const Lease& lease, const Scene& scene, glm::dvec3 world);

// Voxels of a streamed volume are read in the background. While this holds, readings may lack them.
bool is_probing(const Lease& lease);

std::string label_text(const Label& label);  // "Liver (7)", or "Label 7".

// All of it on one line. Empty outside the volume.
std::string probe_line(const Lease& lease, const Scene& scene, glm::dvec3 world);

}  // namespace pitchlight
