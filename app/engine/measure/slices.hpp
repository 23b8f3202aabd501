#pragma once

#include <array>
#include <string_view>

#include "app/engine/measure/marks.hpp"
#include "render/frame/film.hpp"

namespace pitchlight {

// One of the three slice views. It is laid out in world space, so that lengths on it are true even where the
// grid is sheared.
struct SliceFrame {
  std::string_view name;
  std::optional<int> axis;  // The index axis that is constant on it, where it follows the grid.
  CameraAxes axes;          // Radiological for a patient: the left of the body is on the right of the screen.
};

// By Pane: axial, coronal and sagittal, or the planes nearest to them.
std::array<SliceFrame, 3> slice_frames(const VolumeInfo& volume, const SliceSettings& settings = {});

// The world length from one slice to the next, such that no voxel is passed over.
double slice_pitch(const SliceFrame& frame, const VolumeInfo& volume);

// Turns all three slices about a direction, which makes them oblique.
void turn_slices(SliceSettings& settings, const VolumeInfo& volume, glm::dvec3 about, double radians);
// Turns them as little as it takes for one to have this normal, and returns that one.
Pane face_slices(SliceSettings& settings, glm::dvec3 normal);

// The crosshair's index, kept inside the volume. It is a voxel's where slices follow the grid.
glm::dvec3 crosshair_index(const SliceSettings& settings, const VolumeInfo& volume);
glm::dvec3 clamped_index(glm::dvec3 index, const VolumeInfo& volume);  // The nearest voxel's.
void move_crosshair(SliceSettings& settings, const VolumeInfo& volume, glm::dvec3 world);

// An orthographic camera whose target lies on the slice through `index`. With no zoom the slice just fits.
Camera slice_camera(const SliceFrame& frame, const VolumeInfo& volume, glm::dvec3 index, SliceZoom zoom,
                    ImageSize image);
glm::dvec3 point_on_slice(const Camera& camera, ImageSize image, glm::dvec2 position);

// One slice of a scene, as a picture of some size shows it.
struct SliceShot {
  SliceShot(Pane which, const SliceSettings& settings, const VolumeInfo& volume, ImageSize size);

  Pane pane;
  ImageSize image;
  SliceFrame frame;
  Camera camera;
  Sheet sheet;                 // Its point is the crosshair.
  std::vector<double> depths;  // Of the planes that make up its slab, along the view.

  bool operator==(const SliceShot& other) const {
    return image == other.image && camera == other.camera && depths == other.depths;
  }
};

// Where each of the settings' panes lies in a picture, with `gap` pixels between them.
std::vector<Tile> pane_tiles(const SliceSettings& settings, ImageSize image, int gap);

// One pane, or one half of it in a scene of two views.
struct View {
  Pane pane;
  Side side;
  Tile tile;
};

std::vector<View> views_of(const Scene& scene, const SliceSettings& layout, ImageSize image, int gap);

struct NamedWindow {
  const char* name;
  double level, width;  // Hounsfield units.

  ValueRange range() const { return {level - width / 2, level + width / 2}; }
};

inline constexpr std::array<NamedWindow, 6> ct_windows{{{"Brain", 40, 80},
                                                        {"Tissue", 40, 400},
                                                        {"Liver", 60, 160},
                                                        {"Lung", -600, 1500},
                                                        {"Bone", 400, 1800},
                                                        {"Angio", 300, 600}}};

}  // namespace pitchlight
