#include "app/engine/export/overlays.hpp"

#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include <algorithm>
#include <cmath>

#include <fmt/core.h>
#include "app/engine/measure/readouts.hpp"

namespace pitchlight {
namespace {

Rgba8 faded(Rgba8 colour, double alpha) {
  colour.a = static_cast<std::uint8_t>(alpha * 255);
  return colour;
}

void add_bounding_box(Drawing& drawing, const Scene& scene, const VolumeInfo& volume, ImageSize image,
                      Rgba8 ink) {
  for (const Edge& edge : edges_of(corners_of(volume, scene.crop), scene.camera)) {
    // The edges at the back are only hinted at.
    if (const auto line = project_line(scene.camera, image, edge.from, edge.to))
      drawing.emplace_back(
          Stroke{(*line)[0], (*line)[1], design_unit(image), faded(ink, edge.hidden ? 0.1 : 0.4)});
  }
}

void add_orientation_cube(Drawing& drawing, const Camera& camera, const VolumeInfo& volume, ImageSize image) {
  const double unit = design_unit(image);
  for (const CubeFace& face : orientation_cube(camera, image)) {
    drawing.emplace_back(face.patch);
    if (face.facing < 0.3) continue;
    const glm::dvec2 middle = (face.patch.corners[0] + face.patch.corners[2]) / 2.0;
    const std::string letter(direction_letter(face.view->side, volume));
    const auto height = static_cast<int>(std::lround((face.facing < 0.6 ? 13 : 17) * unit));
    const Rgba8 ink = faded({240, 243, 248}, std::min(1.0, 0.3 + face.facing));
    drawing.emplace_back(Lettering{middle, {0.5, 0.5}, letter, height, ink});
  }
}

std::string time_text(const Scene& scene, const VolumeInfo& volume) {
  const double interval = scene.annotations.captions.seconds_per_step;
  if (interval == 0) return fmt::format("{} / {}", scene.step + 1, volume.frames);
  // One unit for the whole series, so that the stamp keeps its shape.
  constexpr std::array<std::pair<double, const char*>, 5> units{
      {{1e-6, "µs"}, {1e-3, "ms"}, {1, "s"}, {60, "min"}, {3600, "h"}}};
  const double span = interval * static_cast<double>(std::max<std::uint64_t>(volume.frames, 2) - 1);
  auto unit = units.front();
  for (const auto& larger : units) unit = span >= 3 * larger.first ? larger : unit;
  const double step = interval / unit.first;
  double digit = std::min(1.0, std::pow(10, std::floor(std::log10(step))));
  for (int more = 0; more < 2 && std::abs(std::remainder(step, digit)) > 1e-6 * digit; ++more) digit /= 10;
  return fmt::format("{} {}", number_text(step * static_cast<double>(scene.step), digit), unit.second);
}

}  // namespace

double design_unit(ImageSize image) {
  return std::max(0.8, std::sqrt(static_cast<double>(image.pixels())) / 850);
}

int text_height(double unit) {
  return static_cast<int>(std::lround(15 * unit));
}

Rgba8 ink_over(glm::dvec3 background) {
  return glm::dot(background, glm::dvec3(0.3, 0.6, 0.1)) > 0.5 ? Rgba8{24, 28, 36, 255}
                                                               : Rgba8{214, 220, 230, 255};
}

Rgba8 to_rgba8(glm::dvec3 colour, double alpha) {
  const auto byte = [](double level) {
    return static_cast<std::uint8_t>(std::lround(255 * std::clamp(level, 0.0, 1.0)));
  };
  return {byte(colour.r), byte(colour.g), byte(colour.b), byte(alpha)};
}

std::optional<Stroke> stroke_in_world(const Camera& camera, const VolumeInfo& volume, ImageSize image,
                                      glm::dvec3 from, glm::dvec3 to, double width, Rgba8 colour) {
  // Brought a little nearer, or what lies on a surface would be half hidden by it.
  const double lead = 2 * mean_spacing(volume) + 2 * width * view_height(camera) / image.height;
  const auto nearer = [&](glm::dvec3 point) {
    if (camera.orthographic) return point - axes_of(camera).forward * lead;
    return glm::mix(point, camera.eye, std::min(lead / glm::distance(point, camera.eye), 0.5));
  };
  const auto line = project_line(camera, image, nearer(from), nearer(to));
  if (!line) return std::nullopt;
  return Stroke{(*line)[0], (*line)[1], width, colour, glm::dvec2((*line)[0].z, (*line)[1].z)};
}

void add_mark(Drawing& drawing, const Mark& mark, std::span<const Line> lines, const Camera& camera,
              const VolumeInfo& volume, ImageSize image, double unit) {
  constexpr Rgba8 ink{110, 226, 230, 255}, shadow{10, 12, 16, 200};
  std::vector<Stroke> strokes;
  for (const auto& [from, to] : lines) {
    if (const auto stroke = stroke_in_world(camera, volume, image, from, to, 3.6 * unit, shadow))
      strokes.push_back(*stroke);
  }
  if (strokes.empty()) return;
  const std::string size = size_text(mark, volume);
  Lettering words{{},  {0.5, 1}, mark.name.empty() ? size : mark.name + ": " + size, text_height(unit),
                  ink, shadow};
  const Stroke first = strokes.front();
  if (mark.kind == MarkKind::ruler) {
    const glm::dvec2 along =
        first.from == first.to ? glm::dvec2(1, 0) : glm::normalize(first.to - first.from);
    const glm::dvec2 side = glm::dvec2(along.y, -along.x) * (along.x < 0 ? -unit : unit),
                     depths = first.depths.value();
    for (const auto& [end, depth] : {std::pair(first.from, depths.x), std::pair(first.to, depths.y)})
      strokes.push_back({end - side * 6.0, end + side * 6.0, first.width, shadow, glm::dvec2(depth)});
    words.position = (first.from + first.to) / 2.0 + side * 6.0;
    words.anchor = 0.5 - side * (0.5 / unit);
  } else if (mark.kind == MarkKind::angle) {
    const bool opens_down = strokes.back().to.y + first.from.y > 2 * first.to.y;
    words.position = first.to + glm::dvec2(0, opens_down ? -6 : 6) * unit;
    words.anchor.y = opens_down ? 1 : 0;
  } else {
    const Stroke& top = *std::ranges::min_element(
        strokes, {}, [](const Stroke& stroke) { return stroke.from.y + stroke.to.y; });
    words.position = (top.from + top.to) / 2.0 - glm::dvec2(0, 6 * unit);
  }
  drawing.insert(drawing.end(), strokes.begin(), strokes.end());
  for (const Stroke& stroke : strokes)
    drawing.emplace_back(Stroke{stroke.from, stroke.to, 1.6 * unit, ink, stroke.depths});
  drawing.emplace_back(std::move(words));
}

void add_captions(Drawing& drawing, const Scene& scene, const VolumeInfo& volume, ImageSize image) {
  const double unit = design_unit(image);
  const Rgba8 ink = ink_over(scene.background), plate = to_rgba8(scene.background, 0.7);
  if (scene.annotations.overlays.time_stamp)
    drawing.emplace_back(Lettering{{image.width / 2.0, 14 * unit},
                                   {0.5, 0},
                                   time_text(scene, volume),
                                   text_height(1.3 * unit),
                                   ink,
                                   plate});
  if (const std::string& caption = scene.annotations.captions.caption; !caption.empty()) {
    Lettering words{{image.width / 2.0, image.height - 48 * unit},
                    {0.5, 1},
                    caption,
                    text_height(1.4 * unit),
                    ink,
                    plate};
    // A long one shrinks to fit.
    const double room = 0.9 * image.width / typeset(words).size.width;
    words.height = std::max(6, static_cast<int>(words.height * std::min(room, 1.0)));
    drawing.emplace_back(std::move(words));
  }
}

void add_scale_bar(Drawing& drawing, const Camera& camera, const VolumeInfo& volume, ImageSize image,
                   double unit, Rgba8 ink) {
  const double pixel = view_height(camera) / image.height;
  const double length = round_step(std::min(150 * unit, 0.3 * image.width) * pixel);
  const glm::ivec2 high(image.width - 17 * unit, image.height - 17 * unit);
  const glm::ivec2 low = high - glm::ivec2(std::lround(length / pixel), std::lround(3 * unit));
  drawing.emplace_back(Block{low, high, ink});
  // In perspective, the scale holds only at the depth of the point that the camera looks at.
  const std::string text = length_text(length, volume) + (camera.orthographic ? "" : " at centre");
  drawing.emplace_back(Lettering{{high.x, low.y - 3 * unit}, {1, 1}, text, text_height(0.9 * unit), ink});
}

std::vector<CubeFace> orientation_cube(const Camera& camera, ImageSize image) {
  const double unit = design_unit(image);
  const CameraAxes axes = axes_of(camera);
  const glm::dvec2 centre(54 * unit, image.height - 54 * unit);
  std::vector<CubeFace> faces;
  for (const AxisView& view : axis_views) {
    const double facing = -glm::dot(view.side, axes.forward);
    if (facing < 0.02) continue;
    Patch patch{.colour =
                    to_rgba8(glm::mix(glm::dvec3(0.15, 0.17, 0.22), glm::dvec3(0.3, 0.34, 0.43), facing))};
    const glm::dvec3 right = glm::cross(view.up, view.side);
    for (const glm::dvec3 corner : {view.up - right, view.up + right, right - view.up, -right - view.up}) {
      const glm::dvec3 point = (view.side + 0.94 * corner) * (22 * unit);
      patch.corners.push_back(centre + glm::dvec2(glm::dot(point, axes.right), -glm::dot(point, axes.up)));
    }
    faces.push_back({&view, std::move(patch), facing});
  }
  return faces;
}

const AxisView* cube_face_at(const Camera& camera, ImageSize image, glm::dvec2 position) {
  for (const CubeFace& face : orientation_cube(camera, image)) {
    bool inside = true;
    for (int i = 0; i < 4; ++i) {
      const glm::dvec2 edge = face.patch.corners[(i + 1) % 4] - face.patch.corners[i];
      const glm::dvec2 offset = position - face.patch.corners[i];
      inside = inside && edge.x * offset.y >= edge.y * offset.x;
    }
    if (inside) return face.view;
  }
  return nullptr;
}

Drawing overlays_of(const Scene& scene, const VolumeInfo& volume, ImageSize image, const LegendFacts& facts) {
  const Rgba8 ink = ink_over(scene.background);
  const Overlays& shown = scene.annotations.overlays;
  Drawing drawing;
  if (shown.bounding_box) add_bounding_box(drawing, scene, volume, image, ink);
  for (const Mark& mark : scene.annotations.marks)
    add_mark(drawing, mark, lines_of(mark, axes_of(scene.camera)), scene.camera, volume, image,
             design_unit(image));
  if (shown.orientation_cube) add_orientation_cube(drawing, scene.camera, volume, image);
  if (shown.scale_bar) add_scale_bar(drawing, scene.camera, volume, image, design_unit(image), ink);
  if (shown.colour_bar) add_legend(drawing, scene, volume, facts, image);
  add_captions(drawing, scene, volume, image);
  return drawing;
}

}  // namespace pitchlight
