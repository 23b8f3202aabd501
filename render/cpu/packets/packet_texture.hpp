// Included once for each instruction set, as Highway requires, so the guard toggles.
#if defined(PITCHLIGHT_PACKET_TEXTURE) == defined(HWY_TARGET_TOGGLE)
#ifdef PITCHLIGHT_PACKET_TEXTURE
#undef PITCHLIGHT_PACKET_TEXTURE
#else
#define PITCHLIGHT_PACKET_TEXTURE
#endif

#include <hwy/highway.h>

#include "render/cache/field.hpp"
#include "render/cpu/host_texture.hpp"

HWY_BEFORE_NAMESPACE();
namespace pitchlight::cpu::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

// A lane is a ray.
constexpr hn::CappedTag<float, 16> floats;
constexpr hn::RebindToSigned<decltype(floats)> ints;
using Floats = hn::Vec<decltype(floats)>;
using Ints = hn::Vec<decltype(ints)>;
using Mask = hn::Mask<decltype(floats)>;

HWY_INLINE Floats all(float value) {
  return hn::Set(floats, value);
}
HWY_INLINE Ints all_ints(int value) {
  return hn::Set(ints, value);
}
HWY_INLINE bool any(Mask mask) {
  return !hn::AllFalse(floats, mask);
}
HWY_INLINE Floats mix(Floats from, Floats to, Floats fraction) {
  return hn::MulAdd(to - from, fraction, from);
}

// Gives `low` for NaN, which Min and Max do not promise.
HWY_INLINE Floats clamp(Floats value, float low, float high) {
  return hn::Min(hn::IfThenElse(value > all(low), value, all(low)), all(high));
}

struct Vec3s {
  Floats x, y, z;
};

HWY_INLINE Floats dot(const Vec3s& a, const Vec3s& b) {
  return hn::MulAdd(a.x, b.x, hn::MulAdd(a.y, b.y, a.z * b.z));
}

HWY_INLINE Vec3s mul_add(const Vec3s& a, Floats factor, const Vec3s& b) {
  return {hn::MulAdd(a.x, factor, b.x), hn::MulAdd(a.y, factor, b.y), hn::MulAdd(a.z, factor, b.z)};
}

HWY_INLINE Vec3s all(kernel::Vec3 value) {
  return {all(value.x), all(value.y), all(value.z)};
}

HWY_INLINE Vec3s times(const Vec3s& a, Floats factor) {
  return {a.x * factor, a.y * factor, a.z * factor};
}

HWY_INLINE Vec3s transformed(const kernel::Mat3& matrix, const Vec3s& v, kernel::Vec3 offset = {}) {
  return mul_add(all(matrix.x), v.x, mul_add(all(matrix.y), v.y, mul_add(all(matrix.z), v.z, all(offset))));
}

HWY_INLINE Vec3s transposed_times(const kernel::Mat3& matrix, const Vec3s& v) {
  return {dot(all(matrix.x), v), dot(all(matrix.y), v), dot(all(matrix.z), v)};
}

HWY_INLINE Vec3s chosen(Mask mask, const Vec3s& yes, const Vec3s& no) {
  return {hn::IfThenElse(mask, yes.x, no.x), hn::IfThenElse(mask, yes.y, no.y),
          hn::IfThenElse(mask, yes.z, no.z)};
}

// HostTexture's trilinear read, for a packet of points.
template <class Texel>
class PacketTexture {
 public:
  explicit PacketTexture(HostTexels texels)
      : data_(texels.data), size_(texels.size), row_(size_.x * texel_bytes), slice_(row_ * size_.y) {}

  HWY_INLINE Floats at(const Vec3s& point) const {
    return blend(tap(point.x, size_.x, texel_bytes), tap(point.y, size_.y, row_),
                 tap(point.z, size_.z, slice_));
  }

  HWY_INLINE Vec3s differences(const Vec3s& p) const {
    const Tap x = tap(p.x, size_.x, texel_bytes), y = tap(p.y, size_.y, row_), z = tap(p.z, size_.z, slice_);
    if constexpr (std::is_integral_v<Texel>) {
      if (!any(hn::Or(near_rim(p.x, size_.x), hn::Or(near_rim(p.y, size_.y), near_rim(p.z, size_.z)))))
        return inner_differences(x, y, z);
    }
    const Floats one = all(1);
    return {
        blend(tap(p.x + one, size_.x, texel_bytes), y, z) - blend(tap(p.x - one, size_.x, texel_bytes), y, z),
        blend(x, tap(p.y + one, size_.y, row_), z) - blend(x, tap(p.y - one, size_.y, row_), z),
        blend(x, y, tap(p.z + one, size_.z, slice_)) - blend(x, y, tap(p.z - one, size_.z, slice_))};
  }

 private:
  static constexpr int texel_bytes = sizeof(Texel);
  static constexpr float value_scale = HostTexture<Texel>::value_scale;

  struct Tap {
    Ints first, next;  // Bytes. `next` is 0 where the second texel has no weight.
    Floats fraction;
  };

  HWY_INLINE static Tap tap(Floats coordinate, int count, int pitch) {
    const Floats position = clamp(coordinate - all(0.5f), 0, static_cast<float>(count - 1)),
                 whole = hn::Floor(position);
    return {hn::NearestInt(whole) * all_ints(pitch),
            hn::IfThenElseZero(hn::RebindMask(ints, position > whole), all_ints(pitch)), position - whole};
  }

  HWY_INLINE static Mask near_rim(Floats coordinate, int count) {
    return hn::Not(hn::And(coordinate >= all(1.5f), coordinate < all(static_cast<float>(count) - 1.5f)));
  }

  HWY_INLINE Ints word_at(Ints offset) const {
    return hn::GatherOffset(ints, reinterpret_cast<const std::int32_t*>(data_), offset);
  }

  template <int Index>
  HWY_INLINE static Floats texel_of(Ints word) {
    return hn::ConvertTo(floats, hn::And(hn::ShiftRight<8 * texel_bytes * Index>(word),
                                         all_ints(std::numeric_limits<Texel>::max())));
  }

  // One word holds both neighbours, for integer texels.
  HWY_INLINE Floats along_x(Ints offset, const Tap& x) const {
    if constexpr (std::is_integral_v<Texel>) {
      const Ints word = word_at(offset);
      return mix(texel_of<0>(word), texel_of<1>(word), x.fraction);
    } else {
      return mix(hn::BitCast(floats, word_at(offset)), hn::BitCast(floats, word_at(offset + x.next)),
                 x.fraction);
    }
  }

  HWY_INLINE Floats blend(const Tap& x, const Tap& y, const Tap& z) const {
    const Ints near = x.first + y.first + z.first, far = near + z.next;
    return mix(mix(along_x(near, x), along_x(near + y.next, x), y.fraction),
               mix(along_x(far, x), along_x(far + y.next, x), y.fraction), z.fraction) *
           all(value_scale);
  }

  struct RowSample {
    Floats value, difference;
  };

  HWY_INLINE RowSample across_x(Ints offset, const Tap& x) const {
    const Ints word = word_at(offset - all_ints(texel_bytes));
    const Floats before = texel_of<0>(word), first = texel_of<1>(word);
    constexpr int rest = texel_bytes == 1 ? 2 : 0;
    const Ints second_word = texel_bytes == 1 ? word : word_at(offset + all_ints(texel_bytes));
    const Floats second = texel_of<rest>(second_word), after = texel_of<rest + 1>(second_word);
    return {mix(first, second, x.fraction), mix(second - before, after - first, x.fraction)};
  }

  // Away from the rim the six samples share their weights, and half of their rows.
  HWY_INLINE Vec3s inner_differences(const Tap& x, const Tap& y, const Tap& z) const {
    const Ints row = all_ints(row_), slice = all_ints(slice_);
    const Ints a = x.first + y.first + z.first, b = a + row, c = a + slice, d = c + row;
    const RowSample at_a = across_x(a, x), at_b = across_x(b, x), at_c = across_x(c, x),
                    at_d = across_x(d, x);
    const Floats along = mix(mix(at_a.difference, at_b.difference, y.fraction),
                             mix(at_c.difference, at_d.difference, y.fraction), z.fraction);
    const Floats down =
        mix(mix(at_b.value - along_x(a - row, x), along_x(b + row, x) - at_a.value, y.fraction),
            mix(at_d.value - along_x(c - row, x), along_x(d + row, x) - at_c.value, y.fraction), z.fraction);
    const Floats deep = mix(
        mix(at_c.value - along_x(a - slice, x), at_d.value - along_x(b - slice, x), y.fraction),
        mix(along_x(c + slice, x) - at_a.value, along_x(d + slice, x) - at_b.value, y.fraction), z.fraction);
    return {along * all(value_scale), down * all(value_scale), deep * all(value_scale)};
  }

  const std::byte* data_;
  kernel::Int3 size_;
  int row_, slice_;
};

// A PacketTexture of any type, since the layers of one frame differ in theirs.
struct AnyPacketTexture {
  const TextureView* view;

  HWY_NOINLINE Floats at(const Vec3s& point) const {
    const HostTexels texels{view->texels, view->size};
    if (view->texel == VoxelType::uint8) return PacketTexture<std::uint8_t>(texels).at(point);
    if (view->texel == VoxelType::uint16) return PacketTexture<std::uint16_t>(texels).at(point);
    return PacketTexture<float>(texels).at(point);
  }

  HWY_NOINLINE Vec3s differences(const Vec3s& point) const {
    const HostTexels texels{view->texels, view->size};
    if (view->texel == VoxelType::uint8) return PacketTexture<std::uint8_t>(texels).differences(point);
    if (view->texel == VoxelType::uint16) return PacketTexture<std::uint16_t>(texels).differences(point);
    return PacketTexture<float>(texels).differences(point);
  }
};

}  // namespace pitchlight::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
