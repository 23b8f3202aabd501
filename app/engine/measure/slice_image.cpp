#include "app/engine/measure/slice_image.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

#include <glm/common.hpp>
#include <glm/matrix.hpp>

#include "app/engine/export/overlays.hpp"
#include "app/engine/measure/label_samples.hpp"
#include "app/engine/measure/slices.hpp"
#include "render/frame/rgb_levels.hpp"
#include "render/frame/view_planner.hpp"
#include "render/kernel/light_mixer.hpp"
#include "render/scene/contrast.hpp"
#include "render/scene/layer_edits.hpp"
#include "render/scene/transfer_edits.hpp"
#include "render/volume/crop.hpp"

namespace pitchlight {
namespace {

bool mixes_channels(const Scene& scene) {
  return scan_layers(scene).size() > 1;
}

// Calls `paint(pixel, shade)` for each pixel that has a value. `shade_at` takes a fraction of the window.
template <class ShadeAt, class Paint>
void each_shade(const std::vector<double>& values, ValueRange window, ShadeAt shade_at, Paint paint) {
  constexpr int levels = 1024;
  std::array<decltype(shade_at(0.0)), levels> table;
  for (int i = 0; i < levels; ++i) table[i] = shade_at(i / (levels - 1.0));
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (std::isfinite(values[i]))
      paint(i, table[std::lrint(std::clamp(window.fraction_of(values[i]), 0.0, 1.0) * (levels - 1))]);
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
  const Box box = cut_box(scene.crop, volume.size);
  const glm::dvec3 low = box.low - 1e-6, high = box.high + 1e-6;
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

// Lays a scene's volumes over each other.
class SlicePainter {
 public:
  SlicePainter(Renderer& renderer, const Lease& lease, const Scene& scene, const Slab& slab)
      : renderer_(renderer), lease_(lease), scene_(scene), slab_(slab), picture_(slab.middle.size) {}

  Image paint() && {
    mixes_channels(scene_) ? mix_channels() : add_base(scene_.layers.front());
    bool has_base = std::ranges::any_of(scan_layers(scene_), &Layer::visible);
    for (const Layer& layer : added_layers(scene_)) {
      if (layer.visible) std::exchange(has_base, true) ? add_overlay(layer) : add_base(layer);
    }
    for (const std::vector<double>& values : unreadable_) hatch_unreadable(picture_, values);
    return std::move(picture_);
  }

 private:
  // Empty while the field is not in the lease.
  std::vector<double> values_of(FieldName name) {
    const LeasedField* leased = lease_.find(name);
    if (leased == nullptr) return {};
    const glm::dmat4 to_own = between_grids(lease_.info(), leased->info);
    std::vector<double> values =
        slab_values(renderer_, lease_, *leased,
                    {slab_.middle.moved(to_own), glm::dmat3(to_own) * slab_.forward, slab_.depths},
                    scene_.annotations.slices.slab_mode);
    if (std::ranges::any_of(values, [](double value) { return std::isinf(value); }))
      unreadable_.push_back(values);
    return values;
  }

  static double brightness(const Layer& layer, double level) {
    return std::pow(layer.inverted ? 1 - level : level, layer.gamma);
  }

  // In grey, or in its own colours.
  void add_base(const Layer& layer) {
    const ValueRange window = slice_window(lease_, scene_, layer);
    const TransferFunction transfer = shown_transfer(layer);
    for (const FieldName name : fields_of(layer, lease_.info())) {
      if (layer.look == Look::rgb && name.channel == 3) continue;
      const auto shade_at = [&](double level) {
        if (!layer.visible || layer.look == Look::labels) return to_rgba8(glm::dvec3(0.0));
        if (layer.look == Look::rgb) return to_rgba8(level * glm::dmat3(1.0)[static_cast<int>(name.channel)]);
        return to_rgba8(scene_.annotations.slices.coloured ? transfer.colour_at(window.at(level))
                                                           : glm::dvec3(brightness(layer, level)));
      };
      each_shade(values_of(name), window, shade_at, [&](std::size_t i, Rgba8 more) {
        Rgba8& pixel = picture_.pixels[i];
        pixel = {std::max(pixel.r, more.r), std::max(pixel.g, more.g), std::max(pixel.b, more.b), 255};
      });
    }
  }

  void mix_channels() {
    std::vector<kernel::LightMixer> mixers(picture_.pixels.size());
    for (const Layer& layer : scan_layers(scene_)) {
      // Where all are hidden, the first still shows how far the volume reaches.
      if (!layer.visible && &layer != scene_.layers.data()) continue;
      const glm::dvec3 tint = layer.visible ? tint_of(layer.transfer) : glm::dvec3(0.0);
      each_shade(
          values_of(field_of(layer)), slice_window(lease_, scene_, layer),
          [&](double level) { return kernel::Tint{to_vec3(brightness(layer, level) * tint), 1}; },
          [&](std::size_t i, kernel::Tint more) { mixers[i].add(more); });
    }
    std::ranges::transform(mixers, picture_.pixels.begin(), [](const kernel::LightMixer& mixer) {
      const auto [colour, amount] = mixer.mixed();
      return to_rgba8({colour.x, colour.y, colour.z}, amount);
    });
  }

  // In the colours of the 3D view, wherever that gives it any opacity to speak of.
  void add_overlay(const Layer& layer) {
    const TransferFunction transfer = shown_transfer(layer);
    const ValueRange span = span_of(transfer);
    const double solid = std::max(0.1 * peak_opacity(transfer, span), 1e-9);
    const auto shade_at = [&](double level) {
      const double value = span.at(level);
      return glm::dvec4(transfer.colour_at(value),
                        layer.slice_opacity * std::min(transfer.opacity_at(value) / solid, 1.0));
    };
    each_shade(values_of(field_of(layer)), span, shade_at, [&](std::size_t i, glm::dvec4 over) {
      Rgba8& pixel = picture_.pixels[i];
      if (over.a > 0)
        pixel = to_rgba8(glm::mix(glm::dvec3(pixel.r, pixel.g, pixel.b) / 255.0, glm::dvec3(over), over.a));
    });
  }

  Renderer& renderer_;
  const Lease& lease_;
  const Scene& scene_;
  const Slab& slab_;
  Image picture_;
  std::vector<std::vector<double>> unreadable_;
};

// Over a scan, a label is a wash inside a solid outline, so that the scan can still be read.
void add_labels(Image& picture, std::vector<LabelId> ids, const VolumeInfo& labels, const Scene& scene,
                const LabelLook& look) {
  if (!labels.label_sets.empty()) {
    std::vector<LabelId> shown(labels.label_sets.size());
    for (std::size_t set = 0; set < shown.size(); ++set) shown[set] = look.shown_at(labels, set).id;
    for (LabelId& id : ids) id = shown.at(id);
  }
  const bool alone = std::ranges::none_of(
      scene.layers, [](const Layer& layer) { return layer.visible && layer.look != Look::labels; });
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
  if (mixes_channels(scene) || layer.source != 0) return window_of(layer.transfer);
  if (scene.annotations.slices.window) return *scene.annotations.slices.window;
  return layer.look == Look::rgb ? rgb_levels(lease) : usual_range(lease.first().sample);
}

void set_slice_window(Scene& scene, Layer& layer, ValueRange window) {
  if (mixes_channels(scene) || layer.source != 0) {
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
  Image picture = SlicePainter(renderer, lease, scene, slab).paint();
  if (const Layer* labels = label_layer(scene);
      labels != nullptr && labels->visible && lease.labels() != nullptr) {
    const std::vector<double> numbers = label_numbers(renderer, lease, plane);
    add_labels(picture, ids_of(lease, numbers), lease.labels()->info, scene, labels->labels);
    hatch_unreadable(picture, numbers);
  }
  dim_what_is_cut(picture, scene, volume, plane);
  return picture;
}

}  // namespace pitchlight
