// kernel/labels.hpp for a packet of rays.

// Included once for each instruction set, as Highway requires, so the guard toggles.
#if defined(PITCHLIGHT_PACKET_LABELS) == defined(HWY_TARGET_TOGGLE)
#ifdef PITCHLIGHT_PACKET_LABELS
#undef PITCHLIGHT_PACKET_LABELS
#else
#define PITCHLIGHT_PACKET_LABELS
#endif

#include "render/cpu/packets/packet_rays.hpp"
#include "render/kernel/stack_params.hpp"

HWY_BEFORE_NAMESPACE();
namespace pitchlight::cpu::HWY_NAMESPACE {

class PacketLabels {
 public:
  PacketLabels(const kernel::LabelParams& layer, const TextureView& texture)
      : layer_(layer), texture_(texture), texel_bytes_(static_cast<int>(bytes_of(texture.texel))) {}

  // Moves the rays of `reads` to `point`, in the volume's coordinates. A ray that does not `continue` has
  // been outside of any label since its last point.
  HWY_INLINE void move_to(Mask reads, Mask continues, const Vec3s& point, const Vec3s& face) {
    const Vec3s own = transformed(layer_.place.from_volume.linear, point, layer_.place.from_volume.offset);
    const Tap x = tap<0>(own.x), y = tap<1>(own.y), z = tap<2>(own.z);
    const Floats number = hn::IfThenElseZero(hn::And(x.inside, hn::And(y.inside, z.inside)),
                                             number_at(x.offset + y.offset + z.offset));
    const Mask enters = hn::AndNot(hn::And(continues, number == number_), reads);
    if (any(enters)) enter(enters, number, own, face);
  }

  // Natural extinction per world length, and colour times that.
  const Tints& density() const { return density_; }
  const Vec3s& gradient() const { return gradient_; }  // From where the ray entered its label.

 private:
  struct Tap {
    Ints offset;  // Bytes.
    Mask inside;
  };

  struct SplineTaps {
    Tap taps[4];
    Floats weights[4], slopes[4];  // 0 outside the box.
  };

  template <int Axis, class Vector>
  HWY_INLINE static auto along(const Vector& vector) {
    return Axis == 0 ? vector.x : Axis == 1 ? vector.y : vector.z;
  }

  template <int Axis>
  HWY_INLINE Tap tap(Floats coordinate) const {
    const kernel::Int3 size = texture_.size;
    const int pitch = texel_bytes_ * along<Axis>(kernel::Int3{1, size.x, size.x * size.y});
    const Floats texel = hn::Floor(clamp(coordinate, 0, static_cast<float>(along<Axis>(size) - 1)));
    return {hn::NearestInt(texel) * all_ints(pitch),
            hn::And(coordinate >= all(along<Axis>(layer_.place.low)),
                    coordinate < all(along<Axis>(layer_.place.high)))};
  }

  HWY_INLINE Ints word_at(Ints offset) const {
    return hn::GatherOffset(ints, reinterpret_cast<const std::int32_t*>(texture_.texels), offset);
  }

  // Of the texel in the word's lowest bytes.
  HWY_INLINE Floats number_in(Ints word) const {
    Floats value = hn::BitCast(floats, word);
    if (texel_bytes_ < 4) {
      const int greatest = texel_bytes_ == 1 ? UINT8_MAX : UINT16_MAX;
      value =
          hn::ConvertTo(floats, hn::And(word, all_ints(greatest))) * all(1.0f / static_cast<float>(greatest));
    }
    return hn::Round(clamp(hn::MulAdd(value, all(layer_.number_scale), all(layer_.number_bias)), 0,
                           static_cast<float>(layer_.last_number)));
  }

  HWY_INLINE Floats number_at(Ints offset) const { return number_in(word_at(offset)); }

  HWY_NOINLINE void enter(Mask enters, Floats number, const Vec3s& own, const Vec3s& face) {
    number_ = hn::IfThenElse(enters, number, number_);
    const Ints index = hn::ShiftLeft<2>(hn::NearestInt(number_));
    const Floats extinction = hn::IfThenElseZero(number_ > all(0), all(layer_.extinction));
    const kernel::Tint& first = *layer_.palette;
    density_ = {times({hn::GatherIndex(floats, &first.colour.x, index),
                       hn::GatherIndex(floats, &first.colour.y, index),
                       hn::GatherIndex(floats, &first.colour.z, index)},
                      extinction),
                hn::GatherIndex(floats, &first.amount, index) * extinction};
    const Mask shows = hn::And(enters, density_.amount > all(0));
    if (!any(shows)) return;
    const Vec3s fresh = layer_.material.shaded ? gradient_at(own) : face;
    gradient_ = chosen(shows, chosen(dot(fresh, fresh) < all(1e-6f), face, fresh), gradient_);
  }

  template <int Axis>
  HWY_INLINE SplineTaps spline(Floats coordinate) const {
    const Floats first = hn::Floor(coordinate - all(0.5f)), fraction = coordinate - all(0.5f) - first;
    SplineTaps spline;
    for (int i = 0; i < 4; ++i) {
      const Floats offset = fraction + all(static_cast<float>(1 - i));
      const Floats outer = all(2) - hn::Abs(offset), inner = hn::Max(outer - all(1), all(0));
      const Tap at = spline.taps[i] = tap<Axis>(first + all(static_cast<float>(i) - 0.5f));
      spline.weights[i] = hn::IfThenElseZero(
          at.inside, hn::NegMulAdd(all(4) * inner, inner * inner, outer * outer * outer) * all(1.0f / 6));
      spline.slopes[i] = hn::IfThenElseZero(
          at.inside,
          hn::CopySign(hn::NegMulAdd(inner + inner, inner, all(0.5f) * outer * outer), hn::Neg(offset)));
    }
    return spline;
  }

  HWY_INLINE Vec3s gradient_at(const Vec3s& own) const {
    const SplineTaps x = spline<0>(own.x), y = spline<1>(own.y), z = spline<2>(own.z);
    // Away from the rim, a word holds several taps of a row.
    const bool in_a_row =
        hn::AllTrue(ints, x.taps[3].offset - x.taps[0].offset == all_ints(3 * texel_bytes_));
    const int last_in_word = in_a_row ? 4 / texel_bytes_ - 1 : 0;
    Vec3s sum = all(kernel::Vec3{});
    for (int k = 0; k < 4; ++k) {
      for (int j = 0; j < 4; ++j) {
        Floats weight = all(0), slope = all(0);
        Ints word = all_ints(0);
        for (int i = 0; i < 4; ++i) {
          word = (i & last_in_word) == 0 ? word_at(x.taps[i].offset + y.taps[j].offset + z.taps[k].offset)
                                         : hn::ShiftRightSame(word, 8 * texel_bytes_);
          const Mask same = number_in(word) == number_;
          weight = weight + hn::IfThenElseZero(same, x.weights[i]);
          slope = slope + hn::IfThenElseZero(same, x.slopes[i]);
        }
        sum = {hn::MulAdd(slope, y.weights[j] * z.weights[k], sum.x),
               hn::MulAdd(weight, y.slopes[j] * z.weights[k], sum.y),
               hn::MulAdd(weight, y.weights[j] * z.slopes[k], sum.z)};
      }
    }
    return transposed_times(layer_.place.from_volume.linear, sum);
  }

  const kernel::LabelParams& layer_;
  const TextureView& texture_;
  int texel_bytes_;
  Floats number_ = all(0);
  Tints density_{all(kernel::Vec3{}), all(0)};
  Vec3s gradient_ = all(kernel::Vec3{});
};

}  // namespace pitchlight::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
