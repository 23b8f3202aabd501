#include "app/engine/measure/slices.hpp"
#include "render/volume/boxes.hpp"

#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/mat3x3.hpp>

#include <algorithm>
#include <cmath>
#include <glm/gtc/quaternion.hpp>

namespace pitchlight {
namespace {

// For each world axis, the index axis that lies nearest to it.
std::array<int, 3> nearest_index_axes(const glm::dmat3& steps) {
  std::array<int, 3> order{0, 1, 2}, best = order;
  double best_score = -1;
  do {
    double score = 0;
    for (int world = 0; world < 3; ++world) score += std::abs(glm::normalize(steps[order[world]])[world]);
    if (score > best_score) best = order;
    best_score = std::max(score, best_score);
  } while (std::ranges::next_permutation(order).found);
  return best;
}

// The columns are the directions of the grid that lie nearest to the world's x, y and z.
glm::dmat3 grid_directions(const VolumeInfo& volume) {
  glm::dmat3 directions;
  for (int world = 0; const int axis : nearest_index_axes(glm::dmat3(volume.index_to_world))) {
    const glm::dvec3 step = glm::normalize(glm::dvec3(volume.index_to_world[axis]));
    directions[world] = step[world] < 0 ? -step : step;
    ++world;
  }
  return directions;
}

// With y downwards, a plain stack's first view looks as its images do in any picture viewer.
CameraAxes axes_along(const glm::dmat3& directions, std::size_t pane) {
  const glm::dvec3 right = directions[pane == 2 ? 1 : 0], upward = pane == 0 ? -directions[1] : directions[2];
  const glm::dvec3 forward = glm::normalize(glm::cross(upward, right));
  return {right, glm::cross(right, forward), forward};
}

// As upright as it can be, so that turning the slices about its normal leaves its picture still.
CameraAxes upright(const CameraAxes& turned, std::size_t pane) {
  const glm::dvec3 right = glm::cross(turned.forward, axes_along(glm::dmat3(1.0), pane).up);
  if (glm::length(right) < 0.2) return turned;
  return {glm::normalize(right), glm::cross(glm::normalize(right), turned.forward), turned.forward};
}

// On a grid, they are the slices of voxels that lie in the slab.
std::vector<double> slab_depths(double slab, const SliceFrame& frame, const VolumeInfo& volume) {
  constexpr double most_each_way = 2048;
  const double half = std::min(slab / 2, diagonal_of(volume)), pitch = slice_pitch(frame, volume);
  const bool by_voxels = frame.axis && half <= most_each_way * pitch;
  const double count =
      by_voxels ? std::floor(half / pitch + 1e-6) : std::min(std::ceil(half / pitch), most_each_way);
  std::vector<double> depths{0};
  for (int i = 1; i <= count; ++i) {
    const double depth = i * (by_voxels ? pitch : half / count);
    depths.insert(depths.end(), {-depth, depth});
  }
  return depths;
}

std::vector<Tile> cut_evenly(Tile whole, int count, bool across, int gap) {
  const auto start = across ? &Tile::x : &Tile::y;
  const auto side = across ? &ImageSize::width : &ImageSize::height;
  std::vector<Tile> tiles(count, whole);
  for (int i = 0; i < count; ++i) {
    const auto edge = [&](int index) { return index * (whole.size.*side + gap) / count; };
    tiles[i].*start += edge(i);
    tiles[i].size.*side = std::max(0, edge(i + 1) - edge(i) - gap);
  }
  return tiles;
}

// The small ones lie along the side that has room to spare.
std::vector<Tile> with_first_large(ImageSize image, int count, int gap) {
  const bool beside = image.aspect() > 1.15;
  const auto across = beside ? &ImageSize::width : &ImageSize::height,
             along = beside ? &ImageSize::height : &ImageSize::width;
  const auto small =
      static_cast<int>(std::min(1.25 * (image.*along + gap) / (count - 1), 0.4 * (image.*across)));
  Tile large{0, 0, image}, strip = large;
  large.size.*across -= small;
  (beside ? strip.x : strip.y) = large.size.*across + gap;
  strip.size.*across = std::max(0, small - gap);
  std::vector<Tile> tiles = cut_evenly(strip, count - 1, !beside, gap);
  tiles.insert(tiles.begin(), large);
  return tiles;
}

}  // namespace

std::array<SliceFrame, 3> slice_frames(const VolumeInfo& volume, const SliceSettings& settings) {
  constexpr std::array anatomical{"Axial", "Coronal", "Sagittal"}, plain{"XY", "XZ", "YZ"};
  const std::array<int, 3> index_axis = nearest_index_axes(glm::dmat3(volume.index_to_world));
  std::array<SliceFrame, 3> frames;
  for (std::size_t pane = 0; pane < frames.size(); ++pane) {
    SliceFrame& frame = frames.at(pane);
    frame.name = (volume.patient_oriented ? anatomical : plain).at(pane);
    if (settings.alignment == Alignment::grid) {
      frame.axis = index_axis.at(2 - pane);
      frame.axes = axes_along(grid_directions(volume), pane);
    } else {
      frame.axes = upright(
          axes_along(settings.alignment == Alignment::oblique ? settings.oblique : glm::dmat3(1.0), pane),
          pane);
    }
  }
  return frames;
}

double slice_pitch(const SliceFrame& frame, const VolumeInfo& volume) {
  const glm::dvec3 pace = glm::abs(glm::inverse(glm::dmat3(volume.index_to_world)) * frame.axes.forward);
  return 1 / (frame.axis ? pace[*frame.axis] : std::max({pace.x, pace.y, pace.z}));
}

void turn_slices(SliceSettings& settings, const VolumeInfo& volume, glm::dvec3 about, double radians) {
  if (settings.alignment != Alignment::oblique) {
    const CameraAxes axial = slice_frames(volume, settings).front().axes;
    settings.crosshair = volume.to_world(crosshair_index(settings, volume));
    settings.oblique = {axial.right, -axial.up, axial.forward};
    settings.alignment = Alignment::oblique;
    settings.smooth = true;
  }
  settings.oblique = glm::mat3_cast(
      glm::normalize(glm::angleAxis(radians, glm::normalize(about)) * glm::quat_cast(settings.oblique)));
}

Pane face_slices(SliceSettings& settings, glm::dvec3 normal) {
  int axis = 2;
  for (const int other : {1, 0}) axis = std::abs(normal[other]) > std::abs(normal[axis]) ? other : axis;
  settings.oblique = glm::mat3_cast(glm::dquat(glm::dmat3(1.0)[axis], glm::normalize(normal / normal[axis])));
  settings.alignment = Alignment::oblique;
  settings.smooth = true;
  return static_cast<Pane>(2 - axis);
}

glm::dvec3 clamped_index(glm::dvec3 index, const VolumeInfo& volume) {
  return glm::clamp(glm::floor(index + 0.5), glm::dvec3(0.0), to_vector(volume.size) - 1.0);
}

glm::dvec3 crosshair_index(const SliceSettings& settings, const VolumeInfo& volume) {
  const Box box = drawn_box(volume.size);
  const glm::dvec3 index = settings.crosshair ? volume.to_index(*settings.crosshair) : box.centre();
  const bool on_voxel = settings.alignment == Alignment::grid ||
                        (settings.alignment == Alignment::world && !settings.crosshair);
  return on_voxel ? clamped_index(index, volume) : glm::clamp(index, box.low, box.high);
}

void move_crosshair(SliceSettings& settings, const VolumeInfo& volume, glm::dvec3 world) {
  settings.crosshair = world;
  settings.crosshair = volume.to_world(crosshair_index(settings, volume));
}

Camera slice_camera(const SliceFrame& frame, const VolumeInfo& volume, glm::dvec3 index, SliceZoom zoom,
                    ImageSize image) {
  const glm::dmat3 steps(volume.index_to_world);
  const glm::dvec3 size = to_vector(volume.size);
  glm::dvec2 extent(0.0);
  for (int axis = 0; axis < 3; ++axis) {
    if (axis == frame.axis) continue;
    extent += size[axis] *
              glm::abs(glm::dvec2(dot(steps[axis], frame.axes.right), dot(steps[axis], frame.axes.up)));
  }
  glm::dvec3 middle = drawn_box(volume.size).centre();
  if (frame.axis) middle[*frame.axis] = index[*frame.axis];
  glm::dvec3 target = volume.to_world(middle) + frame.axes.right * zoom.pan.x + frame.axes.up * zoom.pan.y;
  if (!frame.axis)
    target += frame.axes.forward * glm::dot(volume.to_world(index) - target, frame.axes.forward);
  const double height = 1.04 * std::max(extent.y, extent.x * image.height / image.width) / zoom.factor;
  // At 90 degrees, the view is twice as tall as the eye is far.
  return {target - frame.axes.forward * (height / 2), target, frame.axes.up, 90, true};
}

glm::dvec3 point_on_slice(const Camera& camera, ImageSize image, glm::dvec2 position) {
  return ray_through(camera, image, position).origin + (camera.target - camera.eye);
}

SliceShot::SliceShot(Pane which, const SliceSettings& settings, const VolumeInfo& volume, ImageSize size)
    : pane(which),
      image(size),
      frame(slice_frames(volume, settings).at(static_cast<std::size_t>(which))),
      camera(slice_camera(frame, volume, crosshair_index(settings, volume),
                          settings.zooms.at(static_cast<std::size_t>(which)), size)),
      sheet{volume.to_world(crosshair_index(settings, volume)), frame.axes,
            std::max(settings.slab, slice_pitch(frame, volume))},
      depths(slab_depths(settings.slab, frame, volume)) {}

std::vector<Tile> pane_tiles(const SliceSettings& settings, ImageSize image, int gap) {
  const auto count = static_cast<int>(settings.panes.size());
  const Tile whole{0, 0, image};
  if (count > 1 && settings.arrangement == Arrangement::first_large)
    return with_first_large(image, count, gap);
  if (count < 3 || settings.arrangement != Arrangement::grid)
    return cut_evenly(whole, count, settings.arrangement != Arrangement::column, gap);
  const std::vector<Tile> rows = cut_evenly(whole, 2, false, gap);
  std::vector<Tile> tiles = cut_evenly(rows[0], 2, true, gap);
  std::ranges::copy(cut_evenly(rows[1], count - 2, true, gap), std::back_inserter(tiles));
  return tiles;
}

std::vector<View> views_of(const Scene& scene, const SliceSettings& layout, ImageSize image, int gap) {
  std::vector<View> views;
  for (auto pane = layout.panes.begin(); const Tile& tile : pane_tiles(layout, image, gap)) {
    // Both are exactly as large, so that they show the same.
    const ImageSize half{std::max((tile.size.width - gap) / 2, 0), tile.size.height};
    if (is_side_by_side(scene)) {
      views.push_back({*pane, Side::left, {tile.x, tile.y, half}});
      views.push_back({*pane, Side::right, {tile.x + tile.size.width - half.width, tile.y, half}});
    } else {
      views.push_back({*pane, Side::both, tile});
    }
    ++pane;
  }
  return views;
}

}  // namespace pitchlight
