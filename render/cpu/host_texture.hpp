#pragma once

#include <cstddef>
#include <limits>
#include <type_traits>

#include "render/kernel/vec.hpp"

namespace pitchlight::cpu {

// Tightly packed texels. A few bytes after the last one are readable, for vector loads.
struct HostTexels {
  const std::byte* data;
  kernel::Int3 size;
};

inline constexpr std::size_t texel_padding_bytes = 16;

// Reads texels as a CUDA texture with clamped, unnormalised coordinates and normalised values would.
template <class Texel>
class HostTexture {
 public:
  static constexpr float value_scale =
      std::is_integral_v<Texel> ? 1.0f / static_cast<float>(std::numeric_limits<Texel>::max()) : 1.0f;

  HostTexture(HostTexels texels, bool interpolate)
      : texels_(reinterpret_cast<const Texel*>(texels.data)),
        size_(texels.size),
        row_(size_.x),
        slice_(row_ * size_.y),
        interpolate_(interpolate) {}

  Texel texel(int x, int y, int z) const { return texels_[z * slice_ + y * row_ + x]; }

  float operator()(kernel::Vec3 point) const {
    const Tap x = tap(point.x, size_.x), y = tap(point.y, size_.y), z = tap(point.z, size_.z);
    const Texel* corner = texels_ + z.first * slice_ + y.first * row_ + x.first;
    if (!interpolate_) return static_cast<float>(*corner) * value_scale;
    const auto along_x = [&](const Texel* row) { return kernel::mix(row[0], row[x.next], x.fraction); };
    const auto along_y = [&](const Texel* slice) {
      return kernel::mix(along_x(slice), along_x(slice + y.next * row_), y.fraction);
    };
    return kernel::mix(along_y(corner), along_y(corner + z.next * slice_), z.fraction) * value_scale;
  }

 private:
  struct Tap {
    int first, next;  // `next` is 0 where the second texel has no weight, so that a NaN there does no harm.
    float fraction;
  };

  Tap tap(float coordinate, int count) const {
    const float position =
        kernel::clamp(interpolate_ ? coordinate - 0.5f : coordinate, 0.0f, static_cast<float>(count - 1));
    const int first = static_cast<int>(position);
    const float fraction = interpolate_ ? position - static_cast<float>(first) : 0;
    return {first, fraction > 0 ? 1 : 0, fraction};
  }

  const Texel* texels_;
  kernel::Int3 size_;
  std::ptrdiff_t row_, slice_;
  bool interpolate_;
};

}  // namespace pitchlight::cpu
