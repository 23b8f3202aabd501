#include "render/cpu/host_march.hpp"

#include <tbb/blocked_range2d.h>
#include <tbb/parallel_for.h>

#include <bit>

#include "render/kernel/pixel.hpp"
#include "render/texels.hpp"

namespace pitchlight::cpu {
namespace {

using Block = tbb::blocked_range2d<int>;

template <kernel::Marcher Kind, class Texel>
void march_block(const kernel::FrameParams& frame, HostTexels texels, const Block& block, Rgba8* pixels) {
  const kernel::PointSampler<HostTexture<Texel>> sampler{{texels, frame.interpolate}};
  for (int y = block.rows().begin(); y < block.rows().end(); ++y) {
    for (int x = block.cols().begin(); x < block.cols().end(); ++x) {
      const int column = frame.left + x, row = frame.top + y;
      const kernel::Tint tint =
          kernel::march<Kind>(frame, sampler, kernel::cast_ray(frame, column, row), column, row);
      pixels[static_cast<std::ptrdiff_t>(y) * frame.width + x] =
          std::bit_cast<Rgba8>(kernel::finish_pixel(frame, tint));
    }
  }
}

}  // namespace

void march_scalar(const kernel::FrameParams& frame, HostTexels texels, VoxelType texel, Rgba8* pixels) {
  decltype(&march_block<kernel::Marcher::lit, float>) march = nullptr;
  kernel::visit_marcher(frame.marcher, [&]<class Kind>(Kind) {
    march = visit_texel(texel, [&]<class Texel>(Texel) { return &march_block<Kind::value, Texel>; });
  });
  constexpr int block_side = 32;
  tbb::parallel_for(
      Block(0, frame.height, block_side, 0, frame.width, block_side),
      [&](const Block& block) { march(frame, texels, block, pixels); }, tbb::simple_partitioner());
}

}  // namespace pitchlight::cpu
