#include "app/workbench/slice_image.hpp"

#include <algorithm>
#include <cmath>

#include <glm/common.hpp>

#include "app/workbench/layer_samples.hpp"
#include "app/workbench/overlays.hpp"
#include "app/workbench/slices.hpp"
#include "render/layer_edits.hpp"
#include "render/rgb_levels.hpp"
#include "render/transfer_edits.hpp"

namespace pitchlight {
namespace {

bool mixes_channels(const Scene& scene) {
  return scene.colouring == Colouring::transfer && !scene.other_channels.empty();
}

// From black to white, as the 3D view has them.
ValueRange colour_levels(const Volume& volume) {
  double greatest = -HUGE_VAL;
  for (const std::shared_ptr<Layer>& layer : volume.channels) {
    if (layer->statistics() != nullptr && layer->selection.channel < 3)
      greatest = std::max(greatest, layer->statistics()->max);
  }
  const RgbLevels levels = rgb_levels(volume.info(), greatest);
  return {levels.black, levels.full};
}

// Adds light, as stains on one slide do. `shade` takes a fraction of the window.
template <class Shade>
void add_channel(Image& picture, const std::vector<float>& values, ValueRange window, Shade shade) {
  constexpr int levels = 1024;
  std::array<Rgba8, levels> table;
  for (int i = 0; i < levels; ++i) table[i] = to_rgba8(shade(i / (levels - 1.0)));
  const auto sum = [](int a, int b) { return static_cast<std::uint8_t>(std::min(a + b, 255)); };
  std::ranges::transform(values, picture.pixels, picture.pixels.begin(), [&](float value, Rgba8 before) {
    if (std::isnan(value)) return before;
    const Rgba8 more = table[std::lrint(std::clamp(window.fraction_of(value), 0.0, 1.0) * (levels - 1))];
    return Rgba8{sum(before.r, more.r), sum(before.g, more.g), sum(before.b, more.b), 255};
  });
}

void add_channels(Image& picture, const Volume& volume, const Scene& scene, const SamplePlane& plane) {
  const ValueRange window = slice_window(volume, scene);
  if (scene.colouring == Colouring::rgb) {
    for (int part = 0; part < 3; ++part) {
      glm::dvec3 primary(0.0);
      primary[part] = scene.visible ? 1 : 0;
      add_channel(picture, channel_samples(volume, part, plane), window,
                  [&](double level) { return level * primary; });
    }
    return;
  }
  for (const Channel& channel : channels_of(scene)) {
    const glm::dvec3 tint = tint_of(channel.transfer);
    const auto shade = [&](double level) {
      if (!channel.visible || scene.colouring == Colouring::labels) return glm::dvec3(0.0);
      if (mixes_channels(scene)) return level * tint;
      return scene.annotations.slices.coloured ? channel.transfer.colour_at(window.at(level))
                                               : glm::dvec3(level);
    };
    add_channel(picture, channel_samples(volume, channel.index, plane),
                mixes_channels(scene) ? window_of(channel.transfer) : window, shade);
  }
}

// Over a scan, a label is a wash inside a solid outline, so that the scan can still be read.
void add_labels(Image& picture, const std::vector<std::int32_t>& ids, const Scene& scene) {
  const bool alone =
      scene.colouring == Colouring::labels || std::ranges::none_of(channels_of(scene), &Channel::visible);
  const double wash = alone ? 1 : 0.4 * std::sqrt(scene.labels.opacity);
  const auto width = static_cast<std::size_t>(picture.size.width);
  Label label = scene.labels.label(0);
  for (std::size_t i = 0; i < ids.size(); ++i) {
    if (ids[i] != label.id) label = scene.labels.label(ids[i]);
    Rgba8& pixel = picture.pixels[i];
    if (!label.visible || pixel.a == 0) continue;
    const auto differs = [&](std::size_t other) { return other < ids.size() && ids[other] != label.id; };
    const bool outline = differs(i - 1) || differs(i + 1) || differs(i - width) || differs(i + width);
    pixel =
        to_rgba8(glm::mix(glm::dvec3(pixel.r, pixel.g, pixel.b) / 255.0, label.colour, outline ? 1 : wash));
  }
}

}  // namespace

ValueRange slice_window(const Volume& volume, const Scene& scene) {
  if (mixes_channels(scene)) return window_of(scene.transfer);
  if (scene.annotations.slices.window) return *scene.annotations.slices.window;
  return scene.colouring == Colouring::rgb ? colour_levels(volume) : usual_range(volume.values);
}

void set_slice_window(Scene& scene, ValueRange window) {
  if (mixes_channels(scene)) {
    scene.transfer = stretched(scene.transfer, window_of(scene.transfer), window);
  } else {
    scene.annotations.slices.window = window;
  }
}

Image slice_image(const Volume& volume, const Scene& scene, const Camera& camera, ImageSize image) {
  const auto index_at = [&](double x, double y) {
    return volume.info().to_index(point_on_slice(camera, image, {x, y}));
  };
  const glm::dvec3 origin = index_at(0.5, 0.5);
  const SamplePlane plane{origin, index_at(1.5, 0.5) - origin, index_at(0.5, 1.5) - origin, image,
                          scene.annotations.slices.smooth};
  Image picture(image);
  add_channels(picture, volume, scene, plane);
  if (scene.labels.visible && label_layer(volume, scene) != nullptr)
    add_labels(picture, label_samples(volume, scene, plane), scene);
  return picture;
}

}  // namespace pitchlight
