#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "render/transfer_function.hpp"

// What a scene draws along the same rays as its selected channel.
namespace pitchlight {

inline constexpr std::size_t most_channels = 4;

// How the volume's own voxels come by their colours.
enum class Colouring {
  transfer,  // Each channel through its transfer function.
  // Channels 0 to 2 are red, green and blue. The transfer function gives opacity alone: that of channel 3
  // where there is one, and else that of the brightest of the three.
  rgb,
  labels,  // The values are label ids.
};

struct Channel {
  std::uint64_t index = 0;
  TransferFunction transfer;  // Its lighting and interpolation give way to the selected channel's.
  bool visible = true;

  bool operator==(const Channel&) const = default;
};

// A float holds every whole number up to here. Ids of 0 and below are background.
inline constexpr std::int32_t greatest_label_id = 1 << 24;

struct Label {
  std::int32_t id = 1;
  std::string name;
  glm::dvec3 colour{1.0};
  bool visible = true;

  bool operator==(const Label&) const = default;
};

struct LabelLook {
  bool visible = true;
  double opacity = 1;         // Across one label voxel of mean spacing.
  std::vector<Label> listed;  // In order of id, each id once.
  bool unlisted_visible = true;

  // The listed label, or else an unnamed one in the id's own colour.
  Label label(std::int32_t id) const;
  bool operator==(const LabelLook&) const = default;
};

}  // namespace pitchlight
