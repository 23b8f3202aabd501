#include "render/cpu/host_march.hpp"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <bit>

#include "render/kernel/key_lamp.hpp"
#include "render/kernel/pixel.hpp"
#include "render/texels.hpp"

namespace pitchlight::cpu {
namespace {

using kernel::Marcher;
using PartMarcher = void (*)(const MarchJob&, const Tile&);

template <Marcher Kind, class Texel, class Lamp>
void march_rays(const MarchJob& job, const Tile& part, const Lamp& lamp) {
  const kernel::FrameParams& frame = job.frame;
  const kernel::PointSampler<HostTexture<Texel>> sampler{{job.texels, frame.interpolate}};
  for (int y = part.y; y < part.y + part.size.height; ++y) {
    for (int x = part.x; x < part.x + part.size.width; ++x) {
      const int column = frame.left + x, row = frame.top + y;
      const kernel::Tint tint =
          kernel::march<Kind>(frame, sampler, kernel::cast_ray(frame, column, row), column, row, lamp);
      job.pixels[static_cast<std::ptrdiff_t>(y) * frame.width + x] =
          std::bit_cast<Rgba8>(kernel::finish_pixel(frame, tint));
    }
  }
}

template <Marcher Kind, class Texel>
void march_head_lit(const MarchJob& job, const Tile& part) {
  march_rays<Kind, Texel>(job, part, kernel::Headlamp{});
}

template <Marcher Kind, class Texel>
void march_key_lit(const MarchJob& job, const Tile& part) {
  const kernel::LightTextures<FieldTexture> fields = textures_of(job.light->fields);
  march_rays<Kind, Texel>(job, part,
                          kernel::KeyLamp<FieldTexture>{job.light->key, fields, job.light->shaded});
}

PartMarcher choose_marcher(const MarchJob& job, Rays rays) {
  const kernel::Int3 size = job.texels.size;
  const std::uint64_t bytes = bytes_of(job.texel) * size.x * size.y * size.z + texel_padding_bytes;
  const bool composites = job.frame.marcher == Marcher::lit || job.frame.marcher == Marcher::unlit;
  if (rays == Rays::in_packets && composites && bytes <= std::numeric_limits<std::int32_t>::max())
    return march_packets;
  if (job.light) {
    return visit_texel(job.texel, [&]<class Texel>(Texel) {
      return composites ? &march_key_lit<Marcher::lit, Texel> : &march_key_lit<Marcher::general, Texel>;
    });
  }
  PartMarcher marcher = nullptr;
  kernel::visit_marcher(job.frame.marcher, [&]<class Kind>(Kind) {
    marcher = visit_texel(job.texel, [&]<class Texel>(Texel) { return &march_head_lit<Kind::value, Texel>; });
  });
  return marcher;
}

}  // namespace

void for_each_part(ImageSize size, int side, const std::function<void(const Tile&)>& draw) {
  const int across = (size.width + side - 1) / side, down = (size.height + side - 1) / side;
  tbb::parallel_for(
      0, across * down,
      [&](int index) {
        const int x = index % across * side, y = index / across * side;
        draw({x, y, {std::min(side, size.width - x), std::min(side, size.height - y)}});
      },
      tbb::simple_partitioner());
}

void march_tile(const MarchJob& job, Rays rays) {
  const PartMarcher march = choose_marcher(job, rays);
  for_each_part({job.frame.width, job.frame.height}, 32, [&](const Tile& part) { march(job, part); });
}

}  // namespace pitchlight::cpu
