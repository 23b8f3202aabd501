#include "app/engine/measure/slice_image.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include <glm/common.hpp>

#include "app/engine/export/overlays.hpp"
#include "app/engine/measure/label_samples.hpp"
#include "app/engine/measure/slices.hpp"
#include "render/frame/rgb_levels.hpp"
#include "render/scene/layer_edits.hpp"
#include "render/scene/transfer_edits.hpp"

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

void add_layer(Image& picture, Renderer& renderer, const Lease& lease, const Scene& scene, const Layer& layer,
               const SamplePlane& plane) {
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
    const std::vector<double> values = renderer.sample(lease, *leased, plane);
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

Image slice_image(Renderer& renderer, const Lease& lease, const Scene& scene, const Camera& camera,
                  ImageSize image, const SliceReading& reading) {
  const auto index_at = [&](double x, double y) {
    return lease.info().to_index(point_on_slice(camera, image, {x, y}));
  };
  const glm::dvec3 origin = index_at(0.5, 0.5);
  const SamplePlane plane{origin, index_at(1.5, 0.5) - origin,     index_at(0.5, 1.5) - origin,
                          image,  scene.annotations.slices.smooth, reading};
  Image picture(image);
  for (const Layer& layer : scan_layers(scene)) add_layer(picture, renderer, lease, scene, layer, plane);
  if (const Layer* labels = label_layer(scene); labels != nullptr && labels->visible) {
    const std::vector<double> numbers = label_numbers(renderer, lease, plane);
    add_labels(picture, ids_of(lease, numbers), scene, labels->labels);
    hatch_unreadable(picture, numbers);
  }
  return picture;
}

}  // namespace pitchlight
