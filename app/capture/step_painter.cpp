#include "app/capture/step_painter.hpp"

#include <glm/common.hpp>
#include <glm/gtc/type_precision.hpp>

#include <cmath>

#include "render/frame/renderer.hpp"
#include "render/looks/first_scene.hpp"
#include "render/volume/memory_source.hpp"

namespace pitchlight {
namespace {

constexpr glm::dvec3 backdrop{0.055, 0.063, 0.078};
constexpr std::array marks{std::pair{Damage::never_written, never_written_colour},
                           std::pair{Damage::differs, differs_colour}};

// Channel 0 is the values, and each further one is 1 where a voxel has that mark.
std::shared_ptr<const VolumeSource> source_of(const MarkedVolume& volume) {
  std::vector<std::byte> bytes(volume.values.size() * (1 + marks.size()) * sizeof(float));
  std::byte* next = std::ranges::copy(std::as_bytes(std::span(volume.values)), bytes.data()).out;
  for (const auto& [shown, colour] : marks) {
    for (const Damage mark : volume.marks) {
      const float value = mark == shown ? 1 : 0;
      next = std::ranges::copy(std::as_bytes(std::span(&value, 1)), next).out;
    }
  }
  return std::make_shared<MemorySource>(VolumeInfo{.name = "A captured volume",
                                                   .size = volume.size,
                                                   .type = VoxelType::float32,
                                                   .channels = 1 + marks.size()},
                                        std::move(bytes));
}

}  // namespace

ImageSize SlicePlace::size_in(Size3 size) const {
  return {static_cast<int>(axis == 0 ? size.y : size.x), static_cast<int>(axis == 2 ? size.y : size.z)};
}

Index3 SlicePlace::voxel_at(int column, int row) const {
  const auto across = static_cast<std::uint64_t>(column), down = static_cast<std::uint64_t>(row);
  return axis == 0   ? Index3{index, across, down}
         : axis == 1 ? Index3{across, index, down}
                     : Index3{across, down, index};
}

StepPainter::StepPainter(const Device& device, const MarkedVolume& typical)
    : device_(device.shared_from_this()) {
  const auto source = source_of(typical);
  const ValueSample values = sample_values(*source, {});
  window_ = {values.quantile(0.002), values.quantile(0.998)};
  if (window_.low == window_.high)
    window_ = {std::min(values.quantile(0), 0.0), std::max(values.quantile(1), 1.0)};
  VolumeInfo scalar = source->info();
  scalar.channels = 1;
  scene_ = first_scene(scalar, values);
  scene_.camera = zoomed(framed(scene_.camera, scalar), 1.15);
  scene_.background = backdrop;
  scene_.annotations = {};
  // Gaps are a haze that the rest shows through. Wrong voxels are denser, so that a few of them stand out.
  const auto longest = static_cast<double>(std::max({typical.size.x, typical.size.y, typical.size.z}));
  for (const auto& [mark, colour] : marks) {
    Layer& layer = scene_.layers.emplace_back();
    layer.channel = scene_.layers.size() - 1;
    layer.transfer = {.colours = {{0, colour}},
                      .opacities = {{0, 0}, {1, 0.75}},
                      .opacity_unit = mark == Damage::differs ? longest / 8 : longest,
                      .lighting = {.shade = false}};
  }
}

Lease StepPainter::upload(const MarkedVolume& volume) const {
  return std::make_shared<VoxelCache>(device_)->load(request_for(scene_, {source_of(volume)}));
}

Image StepPainter::paint(const Lease& volume, ImageSize size, glm::dvec2 turn, bool marked) const {
  Scene scene = scene_;
  scene.camera = orbited(scene.camera, turn.x, turn.y);
  for (Layer& layer : std::span(scene.layers).subspan(1)) layer.visible = marked;
  return device_->make_renderer()->render(scene, volume, {.image = size});
}

Image StepPainter::slice(const MarkedVolume& volume, SlicePlace place, bool marked) const {
  Image image(place.size_in(volume.size));
  for (int row = 0; row < image.size.height; ++row) {
    for (int column = 0; column < image.size.width; ++column) {
      const Index3 voxel = place.voxel_at(column, row);
      const std::uint64_t at = (voxel.z * volume.size.y + voxel.y) * volume.size.x + voxel.x;
      const double value = volume.values.at(at);
      glm::dvec3 colour =
          std::isnan(value)
              ? backdrop
              : glm::dvec3(std::clamp((value - window_.low) / (window_.high - window_.low), 0.0, 1.0));
      for (const auto& [mark, tint] : marks) {
        if (marked && volume.marks[at] == mark) colour = tint * (0.4 + 0.6 * colour);
      }
      const glm::u8vec3 bytes(glm::round(255.0 * colour));
      image.at(column, row) = {bytes.r, bytes.g, bytes.b, 255};
    }
  }
  return image;
}

std::optional<std::size_t> typical_step(const trace::Capture& capture, std::size_t volume) {
  std::optional<std::size_t> found;
  for (std::size_t i = 0; i < capture.steps.size(); ++i) {
    const std::optional<trace::Write>& write = capture.steps[i].write;
    if (!write || write->volume != volume || (write->after.empty() && write->before.empty())) continue;
    found = i;
    if (!write->source.empty() && write->meant.bytes() >= capture.volumes[volume].rows.bytes()) break;
  }
  return found;
}

}  // namespace pitchlight
