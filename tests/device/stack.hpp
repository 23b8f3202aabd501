#pragma once

#include "tests/device/scenery.hpp"

// Small volumes of several channels, and scenes whose one pixel has a closed form.
namespace pitchlight::testing::layered {

inline constexpr Size3 size{61, 53, 37};
inline constexpr ImageSize image_size{67, 45};
inline constexpr double level = 1.0 / 255;
inline constexpr glm::dvec3 red{1, 0, 0}, green{0, 1, 0}, blue{0, 0, 1};

class ChannelSource final : public VolumeSource {
 public:
  ChannelSource(VolumeInfo info, const std::vector<Field>& fields) : info_(std::move(info)) {
    VolumeInfo one = info_;
    one.frames = 1;
    for (const Field& field : fields) channels_.push_back(field_volume(one, field));
    info_.channels = fields.size();
  }

  const VolumeInfo& info() const override { return info_; }
  void read_voxels(const Region& region, Selection selection, std::span<std::byte> out,
                   const std::stop_token& /*stop*/) const override {
    channels_.at(selection.channel)->read(region, {}, out);
  }

 private:
  VolumeInfo info_;
  std::vector<std::shared_ptr<MemorySource>> channels_;
};

struct Stack : Loaded {
  Stack(const std::shared_ptr<const Device>& device, const VolumeInfo& info, const std::vector<Field>& fields)
      : Loaded(device, {std::make_shared<ChannelSource>(info, fields)}) {}

  Image picture(const Scene& scene) { return render(scene, {image_size}); }

  // Straight colour and alpha.
  glm::dvec4 pixel(const Scene& scene) { return mean_pixel(*this, scene, true); }
};

inline Field constant(double value) {
  return [value](glm::dvec3) { return value; };
}

inline TransferFunction stain(glm::dvec3 colour, double opacity) {
  return {.colours = {{0, colour}}, .opacities = {{0, 0}, {100, opacity}}, .lighting = {.shade = false}};
}

inline Layer channel(std::uint64_t index, TransferFunction transfer) {
  return {.channel = index, .transfer = std::move(transfer)};
}

inline Layer segmentation(LabelLook look = {}, bool shade = false) {
  return {.source = 1,
          .look = Look::labels,
          .transfer = {.lighting = {.shade = shade}},
          .labels = std::move(look)};
}

// Looks down z at a spot.
inline Scene from_above(double x, double y, TransferFunction transfer = stain(red, 0)) {
  return {.camera = {.eye = {x, y, 100},
                     .target = {x, y, 0},
                     .up = {0, 1, 0},
                     .fov_degrees = 0.05,
                     .orthographic = true},
          .layers = {{.transfer = std::move(transfer)}}};
}

inline void expect_near(glm::dvec4 found, glm::dvec4 expected, double margin = 1.5 * level) {
  for (int i = 0; i < 4; ++i) EXPECT_NEAR(found[i], expected[i], margin) << "component " << i;
}

}  // namespace pitchlight::testing::layered
