#include "render/cpu/host_stack.hpp"

#include <tbb/parallel_for.h>

#include <bit>

#include "render/kernel/layered.hpp"
#include "render/kernel/light_fields.hpp"
#include "render/kernel/path_tracer.hpp"
#include "render/texels.hpp"

namespace pitchlight::cpu {
namespace {

using kernel::field_side;
using kernel::Int3;
using Medium = kernel::Medium<AnyTexture>;

HostTexels field_texels(const std::vector<std::uint16_t>& field) {
  return {reinterpret_cast<const std::byte*>(field.data()), {field_side, field_side, field_side}};
}

std::size_t offset_of(Int3 texel) {
  return (static_cast<std::size_t>(texel.z) * field_side + texel.y) * field_side + texel.x;
}

template <class Compute>
void fill_field(std::vector<std::uint16_t>& field, Int3 size, const Compute& compute) {
  tbb::parallel_for(0, size.y * size.z, [&](int row) {
    for (Int3 texel{0, row % size.y, row / size.y}; texel.x < size.x; ++texel.x)
      field[offset_of(texel)] = compute(texel);
  });
}

// `pixel(x, y)` is given positions within the tile.
template <class Pixel>
void fill_tile(const StackJob& job, const Pixel& pixel) {
  const kernel::FrameParams& frame = job.stack.frame;
  for_each_part({frame.width, frame.height}, 16, [&](const Tile& part) {
    for (int y = part.y; y < part.y + part.size.height; ++y) {
      for (int x = part.x; x < part.x + part.size.width; ++x)
        job.pixels[static_cast<std::ptrdiff_t>(y) * frame.width + x] = std::bit_cast<Rgba8>(pixel(x, y));
    }
  });
}

}  // namespace

float AnyTexture::operator()(kernel::Vec3 point) const {
  return visit_texel(texel,
                     [&]<class Texel>(Texel) { return HostTexture<Texel>(texels, interpolate)(point); });
}

void HostLightFields::build_matter(const StackJob& job) {
  const Medium medium{job.stack, job.textures};
  const kernel::KeyLight& key = job.stack.key;
  fill_field(density_, key.matter.size, [&](Int3 texel) { return kernel::density_texel(medium, texel); });
  if (!key.occlusion) return;
  const FieldTexture density(field_texels(density_), true);
  fill_field(sky_, key.matter.size, [&](Int3 texel) { return kernel::sky_texel(medium, density, texel); });
}

void HostLightFields::build_beam(const kernel::KeyLight& key) {
  const FieldTexture density(field_texels(density_), true);
  tbb::parallel_for(0, key.beam.size.y, [&](int y) {
    for (int x = 0; x < key.beam.size.x; ++x)
      kernel::trace_beam(key, density, x, y,
                         [&](int z, std::uint16_t light) { beam_[offset_of({x, y, z})] = light; });
  });
}

HostLight HostLightFields::light(const kernel::StackParams& stack) const {
  return {stack.key, {field_texels(beam_), field_texels(sky_)}, stack.shaded};
}

void draw_layers(const StackJob& job, const std::optional<HostLight>& light) {
  const Medium medium{job.stack, job.textures};
  const kernel::LightTextures<FieldTexture> fields =
      textures_of(light ? light->fields : kernel::LightTextures<HostTexels>{});
  const kernel::FrameParams& frame = job.stack.frame;
  fill_tile(job, [&](int x, int y) {
    return kernel::layered_pixel(medium, fields, frame.left + x, frame.top + y);
  });
}

void trace_paths(const StackJob& job, const SampleRun& run) {
  const Medium medium{job.stack, job.textures};
  const kernel::FrameParams& frame = job.stack.frame;
  const TileSums sums =
      sums_for<std::vector<kernel::Tint>>(run, {frame.left, frame.top, {frame.width, frame.height}});
  fill_tile(job, [&](int x, int y) {
    return kernel::traced_pixel(medium, frame.left + x, frame.top + y, run.first, run.count,
                                sums.first[static_cast<std::ptrdiff_t>(y) * sums.pitch + x]);
  });
}

}  // namespace pitchlight::cpu
