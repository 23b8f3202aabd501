#include "app/engine/measure/slice_image.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include <glm/common.hpp>

#include <glm/matrix.hpp>
#include "app/engine/export/overlays.hpp"
#include "app/engine/measure/label_samples.hpp"
#include "app/engine/measure/slices.hpp"
#include "render/frame/rgb_levels.hpp"
#include "render/scene/layer_edits.hpp"
#include "render/scene/transfer_edits.hpp"
#include "render/volume/crop.hpp"

namespace pitchlight {
namespace {

bool mixes_channels(const Scene& scene) {
  return scan_layers(scene).size() > 1;
}

// Adds light, as stains on one slide do. `shade` takes a fraction of the window.
template <class Shade>
void add_channel(Image& picture, const std::vector<double>& values, ValueRange window, Shade shade) {
  constexpr int levels = 1024;
  std::array<Rgba8, levels> table;
  for (int i = 0; i < levels; ++i) table[i] = to_rgba8(shade(i / (levels - 1.0)));
  const auto sum = [](int a, int b) { return static_cast<std::uint8_t>(std::min(a + b, 255)); };
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (!std::isfinite(values[i])) continue;
    Rgba8& pixel = picture.pixels[i];
    const Rgba8 more = table[std::lrint(std::clamp(window.fraction_of(values[i]), 0.0, 1.0) * (levels - 1))];
    pixel = {sum(pixel.r, more.r), sum(pixel.g, more.g), sum(pixel.b, more.b), 255};
  }
}

void hatch_unreadable(Image& picture, const std::vector<double>& values) {
  const auto width = static_cast<std::size_t>(picture.size.width);
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (std::isinf(values[i]) && kernel::is_hatched(static_cast<int>(i % width), static_cast<int>(i / width)))
      picture.pixels[i] = std::bit_cast<Rgba8>(kernel::hatch_colour);
  }
}

// The planes of a slab, in index space.
struct Slab {
  SamplePlane middle;
  glm::dvec3 forward;
  std::span<const double> depths;
};

std::vector<double> slab_values(Renderer& renderer, const Lease& lease, const LeasedField& leased,
                                const Slab& slab, SlabMode mode) {
  std::vector<double> result = renderer.sample(lease, leased, slab.middle);
  if (slab.depths.size() == 1 || slab.middle.reading.at_once) return result;
  std::vector<float> counts(result.size(), 1);
  for (const double depth : slab.depths.subspan(1)) {
    if (slab.middle.reading.stop.stop_requested()) throw Cancelled();
    SamplePlane plane = slab.middle;
    plane.origin += slab.forward * depth;
    const std::vector<double> values = renderer.sample(lease, leased, plane);
    for (std::size_t i = 0; i < values.size(); ++i) {
      // NaN is no value, and infinity marks what cannot be read.
      if (std::isnan(values[i]) || std::isinf(result[i])) continue;
      if (std::isnan(result[i]) || std::isinf(values[i])) {
        result[i] = values[i];
      } else if (mode == SlabMode::mean) {
        result[i] += (values[i] - result[i]) / ++counts[i];
      } else {
        result[i] = mode == SlabMode::mip ? std::max(result[i], values[i]) : std::min(result[i], values[i]);
      }
    }
  }
  return result;
}

void dim_what_is_cut(Image& picture, const Scene& scene, const VolumeInfo& volume, const SamplePlane& plane) {
  if (scene.crop == no_crop && !scene.clip.enabled) return;
  // At the volume's own faces, the outer halves of its voxels are not cut.
  const Box box = cropped_box(scene.crop, volume.size);
  const glm::dvec3 low = box.low - glm::dvec3(glm::equal(scene.crop.low, no_crop.low)) - 1e-6,
                   high = box.high + glm::dvec3(glm::equal(scene.crop.high, no_crop.high)) + 1e-6;
  const glm::dvec3 normal = glm::normalize(scene.clip.normal);
  const double slack = 1e-6 * mean_spacing(volume);
  const auto dimmed = [](std::uint8_t level) { return static_cast<std::uint8_t>(level / 3); };
  for (int y = 0; y < picture.size.height; ++y) {
    for (int x = 0; x < picture.size.width; ++x) {
      const glm::dvec3 index = plane.at(x, y);
      const bool clipped =
          scene.clip.enabled && glm::dot(volume.to_world(index) - scene.clip.point, normal) > slack;
      Rgba8& pixel = picture.at(x, y);
      if (clipped || glm::clamp(index, low, high) != index)
        pixel = {dimmed(pixel.r), dimmed(pixel.g), dimmed(pixel.b), pixel.a};
    }
  }
}

void add_layer(Image& picture, Renderer& renderer, const Lease& lease, const Scene& scene, const Layer& layer,
               const Slab& slab) {
  const ValueRange window = slice_window(lease, scene, layer);
  const glm::dvec3 tint = mixes_channels(scene) ? tint_of(layer.transfer) : glm::dvec3(1.0);
  const bool coloured = scene.annotations.slices.coloured && !mixes_channels(scene);
  for (const FieldName name : fields_of(layer, lease.info())) {
    const LeasedField* leased = lease.find(name);
    if (leased == nullptr || (layer.look == Look::rgb && name.channel == 3)) continue;
    const auto shade = [&](double level) {
      if (!layer.visible || layer.look == Look::labels) return glm::dvec3(0.0);
      if (layer.look == Look::rgb) return level * glm::dmat3(1.0)[static_cast<int>(name.channel)];
      return coloured ? layer.transfer.colour_at(window.at(level))
                      : (layer.inverted ? 1 - level : level) * tint;
    };
    const std::vector<double> values =
        slab_values(renderer, lease, *leased, slab, scene.annotations.slices.slab_mode);
    add_channel(picture, values, window, shade);
    hatch_unreadable(picture, values);
  }
}

// Over a scan, a label is a wash inside a solid outline, so that the scan can still be read.
void add_labels(Image& picture, const std::vector<LabelId>& ids, const Scene& scene, const LabelLook& look) {
  const bool alone = !has_segmentation(scene) || std::ranges::none_of(scan_layers(scene), &Layer::visible);
  const double wash = alone ? 1 : 0.4 * std::sqrt(look.opacity);
  const auto width = static_cast<std::size_t>(picture.size.width);
  Label label = look.label(0);
  for (std::size_t i = 0; i < ids.size(); ++i) {
    if (ids[i] != label.id) label = look.label(ids[i]);
    Rgba8& pixel = picture.pixels[i];
    if (!label.visible || pixel.a == 0) continue;
    const auto differs = [&](std::size_t other) { return other < ids.size() && ids[other] != label.id; };
    const bool outline = (i % width > 0 && differs(i - 1)) || ((i + 1) % width > 0 && differs(i + 1)) ||
                         differs(i - width) || differs(i + width);
    pixel =
        to_rgba8(glm::mix(glm::dvec3(pixel.r, pixel.g, pixel.b) / 255.0, label.colour, outline ? 1 : wash));
  }
}

}  // namespace

ValueRange slice_window(const Lease& lease, const Scene& scene, const Layer& layer) {
  if (mixes_channels(scene)) return window_of(layer.transfer);
  if (scene.annotations.slices.window) return *scene.annotations.slices.window;
  return layer.look == Look::rgb ? rgb_levels(lease) : usual_range(lease.first().sample);
}

void set_slice_window(Scene& scene, Layer& layer, ValueRange window) {
  if (mixes_channels(scene)) {
    layer.transfer = stretched(layer.transfer, window_of(layer.transfer), window);
  } else {
    scene.annotations.slices.window = window;
  }
}

Image slice_image(Renderer& renderer, const Lease& lease, const Scene& scene, const SliceShot& shot,
                  const SliceReading& reading, std::optional<Tile> part) {
  const VolumeInfo& volume = lease.info();
  const Tile tile = part.value_or(Tile{0, 0, shot.image});
  const auto index_at = [&](double x, double y) {
    return volume.to_index(point_on_slice(shot.camera, shot.image, {tile.x + x, tile.y + y}));
  };
  const glm::dvec3 origin = index_at(0.5, 0.5);
  const SamplePlane plane{origin,    index_at(1.5, 0.5) - origin,     index_at(0.5, 1.5) - origin,
                          tile.size, scene.annotations.slices.smooth, reading};
  const Slab slab{plane, glm::inverse(glm::dmat3(volume.index_to_world)) * shot.frame.axes.forward,
                  shot.depths};
  Image picture(tile.size);
  for (const Layer& layer : scan_layers(scene)) add_layer(picture, renderer, lease, scene, layer, slab);
  if (const Layer* labels = label_layer(scene); labels != nullptr && labels->visible) {
    const std::vector<double> numbers = label_numbers(renderer, lease, plane);
    add_labels(picture, ids_of(lease, numbers), scene, labels->labels);
    hatch_unreadable(picture, numbers);
  }
  dim_what_is_cut(picture, scene, volume, plane);
  return picture;
}

}  // namespace pitchlight
