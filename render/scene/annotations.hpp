#pragma once

#include <glm/vec3.hpp>

#include <optional>
#include <vector>

#include <array>
#include <glm/mat3x3.hpp>
#include <string>
#include <string_view>
#include "render/base/value_range.hpp"

namespace pitchlight {

enum class MarkKind { ruler, angle, sphere, box };
inline constexpr std::array<std::string_view, 4> mark_kind_names{"ruler", "angle", "sphere", "box"};

// Something that is measured, in world space. A sphere has its centre at `from` and reaches to `to`. They are
// opposite corners of a box, whose sides lie along the world's axes.
struct Mark {
  glm::dvec3 from{0.0}, to{0.0};
  MarkKind kind = MarkKind::ruler;
  glm::dvec3 corner{0.0};  // Of an angle.
  std::string name;

  bool is_region() const { return kind == MarkKind::sphere || kind == MarkKind::box; }
  bool operator==(const Mark&) const = default;
};

struct Overlays {
  bool bounding_box = false;
  bool orientation_cube = false;
  bool scale_bar = false;
  bool colour_bar = false;
  bool time_stamp = false;

  bool operator==(const Overlays&) const = default;
};

// The words and numbers of a figure.
struct Captions {
  std::string caption;
  double seconds_per_step = 0;  // At 0, the time stamp counts steps.
  // Of the first channel's colour bar. The volume has the say where they are empty.
  std::string bar_title, bar_unit;
  std::optional<ValueRange> bar_range;

  bool operator==(const Captions&) const = default;
};

enum class Pane { axial, coronal, sagittal, volume };
enum class Arrangement { first_large, row, column, grid };
enum class Alignment { grid, world, oblique };
enum class SlabMode { mip, minip, mean };

// In the order of their enumerations.
inline constexpr std::array<std::string_view, 4> pane_names{"axial", "coronal", "sagittal", "3d"};
inline constexpr std::array<std::string_view, 4> arrangement_names{"main", "row", "column", "grid"};
inline constexpr std::array<std::string_view, 3> alignment_names{"grid", "patient", "oblique"};
inline constexpr std::array<std::string_view, 3> slab_mode_names{"mip", "minip", "mean"};

struct SliceZoom {
  double factor = 1;
  glm::dvec2 pan{0.0};  // World lengths, right and up.

  bool operator==(const SliceZoom&) const = default;
};

struct SliceSettings {
  bool shown = false;
  std::optional<glm::dvec3> crosshair;  // World space. The volume's middle where empty.
  std::optional<ValueRange> window;     // From black to white. Chosen from the data where empty.
  bool coloured = false;                // The transfer function's colours in place of grey.
  bool smooth = false;

  Alignment alignment = Alignment::grid;
  glm::dmat3 oblique{
      1.0};         // A rotation. Its columns are the normals of the sagittal, coronal and axial slices.
  double slab = 0;  // A world length. At 0, a slice is one plane.
  SlabMode slab_mode = SlabMode::mip;
  std::array<SliceZoom, 3> zooms{};  // By Pane.

  std::vector<Pane> panes{Pane::volume, Pane::axial, Pane::coronal, Pane::sagittal};  // Each once at most.
  Arrangement arrangement = Arrangement::first_large;
  bool exported = false;  // Otherwise an export is of the 3D view alone.

  bool operator==(const SliceSettings&) const = default;
};

// The part of a scene that is drawn over the volume or beside it. Renderers ignore it.
struct Annotations {
  Overlays overlays;
  std::vector<Mark> marks;
  SliceSettings slices;
  Captions captions;

  bool operator==(const Annotations&) const = default;
};

}  // namespace pitchlight
