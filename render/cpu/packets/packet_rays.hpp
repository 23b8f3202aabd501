// The rays of a few neighbouring pixels, and the way between vectors and single rays.

// Included once for each instruction set, as Highway requires, so the guard toggles.
#if defined(PITCHLIGHT_PACKET_RAYS) == defined(HWY_TARGET_TOGGLE)
#ifdef PITCHLIGHT_PACKET_RAYS
#undef PITCHLIGHT_PACKET_RAYS
#else
#define PITCHLIGHT_PACKET_RAYS
#endif

#include <array>

#include "render/cpu/packets/packet_texture.hpp"
#include "render/frame/film.hpp"
#include "render/kernel/pixel.hpp"

HWY_BEFORE_NAMESPACE();
namespace pitchlight::cpu::HWY_NAMESPACE {

constexpr int lanes = static_cast<int>(hn::MaxLanes(floats));
constexpr int packet_width = lanes >= 8 ? 4 : lanes >= 4 ? 2 : 1, packet_height = lanes / packet_width;

constexpr float voxel_ticks = kernel::ticks_per_voxel;

template <class Item>
using Each = std::array<Item, lanes>;
using EachSeen = Each<kernel::Seen>;

template <class Item, class Part>
HWY_INLINE Floats gathered(const Each<Item>& items, Part part) {
  HWY_ALIGN Each<float> values;
  for (int lane = 0; lane < lanes; ++lane) values[lane] = static_cast<float>(items[lane].*part);
  return hn::Load(floats, values.data());
}

template <class Item>
HWY_INLINE Vec3s gathered(const Each<Item>& items, kernel::Vec3 Item::* part) {
  Each<kernel::Vec3> vectors;
  for (int lane = 0; lane < lanes; ++lane) vectors[lane] = items[lane].*part;
  return {gathered(vectors, &kernel::Vec3::x), gathered(vectors, &kernel::Vec3::y),
          gathered(vectors, &kernel::Vec3::z)};
}

HWY_INLINE Each<float> each_of(Floats values) {
  Each<float> each;
  hn::StoreU(values, floats, each.data());
  return each;
}

HWY_INLINE Each<float> each_of(Mask mask) {
  return each_of(hn::IfThenElseZero(mask, all(1)));
}

struct Tints {
  Vec3s colour;
  Floats amount;
};

HWY_INLINE EachSeen each_seen(const Tints& tints, Floats tick) {
  const Each<float> red = each_of(tints.colour.x), green = each_of(tints.colour.y),
                    blue = each_of(tints.colour.z), amount = each_of(tints.amount), ticks = each_of(tick);
  EachSeen seen;
  for (int lane = 0; lane < lanes; ++lane)
    seen[lane] = {{{red[lane], green[lane], blue[lane]}, amount[lane]}, ticks[lane]};
  return seen;
}

struct RayPacket {
  Vec3s entry, step, inverse_step, face;
  Floats length, world_per_tick, face_cosine, jitter;
  Mask enters_by_cut;

  // It has no jitter.
  HWY_INLINE static RayPacket of(const Each<kernel::Ray>& each) {
    using kernel::Ray;
    const Vec3s step = gathered(each, &Ray::step);
    return {gathered(each, &Ray::entry),
            step,
            {inverse(step.x), inverse(step.y), inverse(step.z)},
            gathered(each, &Ray::face),
            gathered(each, &Ray::length),
            gathered(each, &Ray::world_per_tick),
            gathered(each, &Ray::face_cosine),
            all(0),
            gathered(each, &Ray::enters_by_cut) > all(0)};
  }

  HWY_INLINE Vec3s at(Floats tick) const { return mul_add(step, tick, entry); }

 private:
  HWY_INLINE static Floats inverse(Floats step) {
    return all(1) / hn::CopySign(hn::Max(hn::Abs(step), all(1e-12f)), step);
  }
};

// Rays are cast one by one, by the shared code. A miss has length 0 and stays where it is.
class PixelPacket {
 public:
  // `left` and `top` are within the view's tile.
  PixelPacket(const kernel::View& view, int left, int top) : view_(view), left_(left), top_(top) {
    Each<float> jitters;
    for (int lane = 0; lane < lanes; ++lane) {
      const int column = view.left + left + lane % packet_width, row = view.top + top + lane / packet_width;
      kernel::Ray& ray = each[lane] = kernel::cast_ray(view, column, row);
      if (ray.length <= 0) ray = {.entry = (view.whole_low + view.whole_high) * 0.5f, .world_per_tick = 1};
      jitters[lane] = kernel::pixel_jitter(column, row);
    }
    rays = RayPacket::of(each);
    rays.jitter = hn::LoadU(floats, jitters.data());
  }

  // Those of its pixels that lie in `part`.
  void write(const kernel::FilmView& film, const Tile& part, const EachSeen& seen) const {
    for (int lane = 0; lane < lanes; ++lane) {
      const int x = left_ + lane % packet_width, y = top_ + lane / packet_width;
      if (x < part.x + part.size.width && y < part.y + part.size.height)
        film.write(view_, x, y, each[lane], seen[lane]);
    }
  }

  RayPacket rays;
  Each<kernel::Ray> each;

 private:
  const kernel::View& view_;
  int left_, top_;
};

}  // namespace pitchlight::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
