#include "render/cpu/host_march.hpp"

#include <tbb/parallel_for.h>

#include <algorithm>

#include "render/kernel/key_lamp.hpp"
#include "render/kernel/pixel.hpp"

namespace pitchlight::cpu {
namespace {

using kernel::Marcher;
using PartMarcher = void (*)(const MarchJob&, const Tile&);

template <Marcher Kind, class Texel, class Lamp>
void march_rays(const MarchJob& job, const Tile& part, const Lamp& lamp) {
  const kernel::PointSampler<HostTexture<Texel>> sampler{
      {{job.texture.texels, job.texture.size}, job.layer.interpolate}};
  for (int y = part.y; y < part.y + part.size.height; ++y) {
    for (int x = part.x; x < part.x + part.size.width; ++x)
      kernel::march_pixel<Kind, kernel::DepthFinder>(job.view, job.layer, sampler, lamp, job.film, x, y);
  }
}

template <Marcher Kind, class Texel>
void march_head_lit(const MarchJob& job, const Tile& part) {
  march_rays<Kind, Texel>(job, part, kernel::Headlamp{});
}

template <Marcher Kind, class Texel>
void march_key_lit(const MarchJob& job, const Tile& part) {
  const kernel::LightTextures<FieldTexture> fields = textures_of(job.light->fields);
  march_rays<Kind, Texel>(job, part, kernel::KeyLamp<FieldTexture>{job.light->key, fields});
}

// Vectors gather by offsets of 31 bits.
bool suits_gathers(const TextureView& texture) {
  const kernel::Int3 size = texture.size;
  return bytes_of(texture.texel) * size.x * size.y * size.z + texel_padding_bytes <=
         std::numeric_limits<std::int32_t>::max();
}

PartMarcher choose_marcher(const MarchJob& job, Rays rays) {
  const bool composites = job.layer.marcher == Marcher::lit || job.layer.marcher == Marcher::unlit;
  if (rays == Rays::in_packets && composites && suits_gathers(job.texture)) return march_packets;
  if (job.light) {
    return visit_texel(job.texture.texel, [&]<class Texel>(Texel) {
      return composites ? &march_key_lit<Marcher::lit, Texel> : &march_key_lit<Marcher::general, Texel>;
    });
  }
  PartMarcher marcher = nullptr;
  kernel::visit_marcher(job.layer.marcher, [&]<class Kind>(Kind) {
    marcher = visit_texel(job.texture.texel,
                          [&]<class Texel>(Texel) { return &march_head_lit<Kind::value, Texel>; });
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

bool suits_stack_packets(const StackPlan& plan) {
  const kernel::StackParams& stack = plan.params;
  if (plan.pages != nullptr || plan.painter == Painter::paths) return false;
  if (stack.labels.shown && !suits_gathers(plan.textures.labels)) return false;
  for (int field = 0; field < stack.count; ++field) {
    const kernel::LayerParams& layer = plan.fields.layers[field];
    if (!layer.interpolate || !suits_gathers(plan.textures.fields[field])) return false;
    if (layer.marcher == Marcher::surface && layer.has_gaps) return false;
    if (!composites(layer.marcher)) continue;
    const bool has_own_packets = plan.painter == Painter::marcher && layer.marcher != Marcher::general;
    if (has_own_packets || !is_plain(layer) || stack.colour_fields > 0) return false;
  }
  return true;
}

void march_tile(const MarchJob& job, Rays rays) {
  const PartMarcher march = choose_marcher(job, rays);
  for_each_part({job.view.width, job.view.height}, 32, [&](const Tile& part) { march(job, part); });
}

}  // namespace pitchlight::cpu
