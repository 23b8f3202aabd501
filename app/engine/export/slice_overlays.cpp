#include "app/engine/export/slice_overlays.hpp"

#include <fmt/core.h>

#include "app/engine/export/overlays.hpp"
#include "app/engine/measure/readouts.hpp"
#include "render/volume/boxes.hpp"

namespace pitchlight {
namespace {

constexpr Rgba8 pale{190, 197, 210, 255}, plate{14, 16, 20, 190};

// Each line is where another slice crosses this one, and has that slice's colour.
void add_crosshair(Drawing& drawing, const SliceSettings& settings, const VolumeInfo& volume,
                   const SliceShot& shot, double unit) {
  const glm::dvec2 centre = glm::floor(project(shot.camera, shot.image, shot.sheet.point).value()) + 0.5;
  const double far = glm::length(centre) + shot.image.width + shot.image.height;
  const std::array<SliceFrame, 3> frames = slice_frames(volume, settings);
  for (const Pane other : {Pane::axial, Pane::coronal, Pane::sagittal}) {
    if (other == shot.pane) continue;
    const glm::dvec2 along = crossing_direction(shot, frames.at(static_cast<std::size_t>(other)));
    Rgba8 ink = ink_of(other);
    ink.a = 153;
    for (const glm::dvec2 ray : {along, -along})
      drawing.emplace_back(Stroke{centre + ray * (8 * unit), centre + ray * far, unit, ink});
  }
}

std::string place_text(const SliceSettings& settings, const VolumeInfo& volume, const SliceShot& shot) {
  constexpr std::array slab_titles{"MIP", "MinIP", "mean"};
  std::string text = settings.alignment == Alignment::oblique ? "oblique" : "";
  if (const std::optional<int> axis = shot.frame.axis)
    text = fmt::format("{} = {} (0 to {})", "xyz"[*axis], crosshair_index(settings, volume)[*axis],
                       counts_of(volume.size)[*axis] - 1);
  if (settings.slab > 0)
    text += fmt::format("{}{} {}", text.empty() ? "" : " · ", length_text(settings.slab, volume),
                        slab_titles.at(static_cast<std::size_t>(settings.slab_mode)));
  return text;
}

void add_letters(Drawing& drawing, const SliceSettings& settings, const VolumeInfo& volume,
                 const SliceShot& shot, double unit) {
  const int height = text_height(0.95 * unit);
  const Lettering name{glm::dvec2(6 * unit), {0, 0}, std::string(shot.frame.name), height,
                       ink_of(shot.pane),    plate};
  drawing.emplace_back(name);
  if (std::string place = place_text(settings, volume, shot); !place.empty())
    drawing.emplace_back(Lettering{name.position + glm::dvec2(typeset(name).size.width, 0),
                                   {0, 0},
                                   std::move(place),
                                   height,
                                   pale,
                                   plate});
  const glm::dvec2 size(shot.image.width, shot.image.height);
  const auto add = [&](glm::dvec3 direction, glm::dvec2 side, glm::dvec2 shift) {
    drawing.emplace_back(Lettering{side * size + shift * unit, side,
                                   std::string(direction_letter(direction, volume)), height, pale});
  };
  add(-shot.frame.axes.right, {0, 0.5}, {6, -11});
  add(shot.frame.axes.right, {1, 0.5}, {-6, -11});
  add(-shot.frame.axes.up, {0.5, 1}, {-13, -5});
}

}  // namespace

Rgba8 ink_of(Pane slice) {
  constexpr std::array<Rgba8, 3> inks{
      {{0x69, 0xae, 0xf8, 255}, {0x5f, 0xd0, 0x9b, 255}, {0xf7, 0x76, 0x6d, 255}}};
  return inks.at(static_cast<std::size_t>(slice));
}

glm::dvec2 crossing_direction(const SliceShot& shot, const SliceFrame& other) {
  const CameraAxes& axes = shot.frame.axes;
  const glm::dvec3 along = glm::cross(axes.forward, other.axes.forward);
  return glm::normalize(glm::dvec2(glm::dot(along, axes.right), -glm::dot(along, axes.up)));
}

Drawing slice_overlays(const Scene& scene, const VolumeInfo& volume, const SliceShot& shot,
                       SliceExtras extras, double unit) {
  const SliceSettings& settings = scene.annotations.slices;
  Drawing drawing;
  if (extras.crosshair) add_crosshair(drawing, settings, volume, shot, unit);
  for (const Mark& mark : scene.annotations.marks) {
    std::vector<Line> lines = lines_on(mark, shot.sheet);
    // A thick slab may reach behind its camera.
    for (Line& line : lines) {
      for (glm::dvec3& end : line) end -= shot.sheet.axes.forward * shot.sheet.height_of(end);
    }
    add_mark(drawing, mark, lines, shot.camera, volume, shot.image, unit);
  }
  if (extras.scale_bar) add_scale_bar(drawing, shot.camera, volume, shot.image, unit, pale);
  if (extras.letters) add_letters(drawing, settings, volume, shot, unit);
  return drawing;
}

}  // namespace pitchlight
