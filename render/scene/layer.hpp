#pragma once

#include <array>
#include <map>
#include <string_view>

#include "render/scene/label_table.hpp"
#include "render/scene/transfer_function.hpp"
#include "render/volume/placement.hpp"

namespace pitchlight {

enum class RenderMode { dvr, mip, minip, mean, iso, cinematic };

// How a layer's voxels come by their colours.
enum class Look {
  values,  // One channel, through the transfer function.
  // Channels 0 to 2 are red, green and blue. The transfer function gives opacity alone: that of channel 3
  // where there is one, and else that of the brightest of the three.
  rgb,
  labels,  // The values are label ids.
};

// Where a layer is drawn. If any has a side, each view is shown twice, with one camera.
enum class Side { both, left, right };

// In the order of their enumerations.
inline constexpr std::array<std::string_view, 6> mode_names{"dvr",  "mip", "minip",
                                                            "mean", "iso", "cinematic"};
inline constexpr std::array<std::string_view, 3> look_names{"values", "rgb", "labels"};
inline constexpr std::array<std::string_view, 3> side_names{"both", "left", "right"};

struct LabelLook {
  double opacity = 1;  // Across one label voxel of mean spacing.
  LabelTable listed;
  bool unlisted_visible = true;

  // The listed label, or else an unnamed one in the id's own colour.
  Label label(LabelId id) const;
  // For a voxel of `labels` with this value. Where segments overlap, it is the smallest that is visible.
  Label shown_at(const VolumeInfo& labels, LabelId value) const;
  bool operator==(const LabelLook&) const = default;
};

// One item of a scene: voxels, and how they look.
struct Layer {
  std::size_t source = 0;  // Its place in the list of volumes that goes with the scene.
  std::uint64_t channel = 0;
  Look look = Look::values;
  bool visible = true;
  Side side = Side::both;
  Placement placement;  // The same in all layers of one source.
  double gamma = 1;  // Bends the transfer function between its minimum and its maximum. Below 1 is brighter.
  double slice_opacity = 0.7;  // Of an added volume, where it lies over another on a slice.
  TransferFunction transfer;   // Labels use its lighting alone.
  double iso_value = 0;        // Physical. The surface takes the transfer function's colour there.
  bool has_surface = true;     // Otherwise the isosurface mode leaves it out.
  bool inverted = false;       // The least value is the brightest, in slices and projections.
  LabelLook labels;
  std::map<RenderMode, TransferFunction> set_aside;  // For the modes that are not in use.

  bool operator==(const Layer&) const = default;
};

}  // namespace pitchlight
