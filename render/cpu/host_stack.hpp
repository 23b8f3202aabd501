#pragma once

#include <vector>

#include "render/cpu/host_march.hpp"
#include "render/kernel/stack_params.hpp"
#include "render/sample_sums.hpp"

// What the CPU draws beyond one channel, on all cores.
namespace pitchlight::cpu {

// A HostTexture of any type, since the layers of one frame differ in theirs.
struct AnyTexture {
  HostTexels texels;
  VoxelType texel;
  bool interpolate;

  float operator()(kernel::Vec3 point) const;
};

struct StackJob {
  const kernel::StackParams& stack;
  kernel::StackTextures<AnyTexture> textures;
  Rgba8* pixels;  // Of the frame's tile.
};

class HostLightFields {
 public:
  void build_matter(const StackJob& job);
  void build_beam(const kernel::KeyLight& key);
  HostLight light(const kernel::StackParams& stack) const;

 private:
  // Vector loads read a little further.
  static constexpr std::size_t texels =
      std::size_t{kernel::field_side} * kernel::field_side * kernel::field_side + texel_padding_bytes;

  std::vector<std::uint16_t> density_ = std::vector<std::uint16_t>(texels), sky_ = density_, beam_ = density_;
};

void draw_layers(const StackJob& job, const std::optional<HostLight>& light);
void trace_paths(const StackJob& job, const SampleRun& run);

}  // namespace pitchlight::cpu
