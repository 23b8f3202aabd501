#include "render/cache/upload_plan.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>

#include "tests/support/fields.hpp"

namespace pitchlight {
namespace {

// A description with no voxels behind it.
struct Outline final : VolumeSource {
  VolumeInfo description;

  const VolumeInfo& info() const override { return description; }
  void read_voxels(const Region&, Selection, std::span<std::byte> out,
                   const std::stop_token&) const override {
    std::ranges::fill(out, std::byte{0});
  }
};

TEST(UploadPlan, SlabsCoverAnyVolumeOnceInOrderAndStaySmall) {
  std::mt19937_64 random(11);
  const auto side = [&] { return 1 + random() % (std::uint64_t{1} << random() % 13); };
  for (int round = 0; round < 300; ++round) {
    Outline source;
    source.description = {.size = {side(), side(), side()}, .type = all_voxel_types.at(random() % 8)};
    const Size3 size = source.description.size;
    SCOPED_TRACE(to_string(size));
    const UploadReport plan = plan_upload(source, {}, TexelFormat(source), {});
    std::uint64_t rows = 0;
    for (const SlabRecord& slab : plan.slabs) {
      ASSERT_TRUE(slab.region.fits_in(size));
      ASSERT_EQ(slab.region.origin.z * size.y + slab.region.origin.y, rows);
      ASSERT_TRUE(slab.region.size.y == size.y || slab.region.size.z == 1);
      ASSERT_LE(slab.bus.bytes, std::min<std::uint64_t>(plan.slabs.front().bus.bytes, 6 << 20));
      rows += slab.region.size.y * slab.region.size.z;
    }
    ASSERT_EQ(rows, size.y * size.z);

    const Index3 voxel{random() % size.x, random() % size.y, random() % size.z};
    const VoxelTrail trail = locate_voxel(plan, source, {}, voxel);
    ASSERT_TRUE((Region{trail.pinned.index, {1, 1, 1}}.fits_in(plan.slabs.at(trail.slab).region.size)));
    ASSERT_EQ(trail.file.offset,
              ((voxel.z * size.y + voxel.y) * size.x + voxel.x) * bytes_of(source.description.type));
  }
}

TEST(UploadPlan, ClearRowsNeverTouchTheSlabAtTheOtherEndOfThePinnedBuffer) {
  std::mt19937_64 random(12);
  const auto up_to = [&](std::uint64_t most) { return 1 + random() % most; };
  for (int round = 0; round < 2000; ++round) {
    const Size3 slab{up_to(3000), up_to(1U << random() % 9), up_to(4)};
    const Size3 region{slab.x, slab.z == 1 ? up_to(slab.y) : slab.y, up_to(slab.z)};
    SCOPED_TRACE(to_string(region) + " in " + to_string(slab));
    const VoxelType type = all_voxel_types.at(random() % 8);
    const std::uint64_t row_bytes = slab.x * bytes_of(type), slab_bytes = slab.voxels() * bytes_of(type);
    const PinnedLayout layout(slab, type);
    const PinnedLayout::Place near = layout.place(region, false), far = layout.place(region, true);
    ASSERT_GT(far.offset, near.offset);
    ASSERT_LE(far.offset + slab_bytes, layout.bytes());
    ASSERT_LE(near.offset + near.clear.end * row_bytes, far.offset);
    ASSERT_TRUE(far.clear.first == far.clear.end ||
                far.offset + far.clear.first * row_bytes >= near.offset + slab_bytes);
    // The two spans are all of the region, once.
    const std::uint64_t rows = region.y * region.z;
    ASSERT_EQ((std::array{near.clear.first, near.clear.end, near.overlapped.end}),
              (std::array<std::uint64_t, 3>{0, near.overlapped.first, rows}));
    ASSERT_EQ((std::array{far.overlapped.first, far.overlapped.end, far.clear.end}),
              (std::array<std::uint64_t, 3>{0, far.clear.first, rows}));
    ASSERT_GE(3 * (near.clear.end - near.clear.first), rows);
  }
}

TEST(Checksum, ChangesWithAnyOneBitAndWithRowsOutOfPlace) {
  constexpr Size3 size{13, 5, 3};
  const auto source = testing::field_volume({.size = size, .type = VoxelType::int16},
                                            testing::scattered_values(VoxelType::int16));
  const TexelFormat format(*source);
  std::vector<std::byte> bytes(source->info().stored_bytes());
  source->read({{}, size}, {}, bytes);
  const std::uint64_t right = texel_checksum(format, bytes, size.x);
  for (std::size_t bit = 0; bit < 8 * bytes.size(); ++bit) {
    bytes[bit / 8] ^= std::byte{1} << bit % 8;
    ASSERT_NE(texel_checksum(format, bytes, size.x), right) << bit;
    bytes[bit / 8] ^= std::byte{1} << bit % 8;
  }
  constexpr std::size_t row_bytes = 26;
  const std::span<const std::byte> all(bytes);
  EXPECT_EQ(texel_checksum(format, all.first(4 * row_bytes), size.x) +
                texel_checksum(format, all.subspan(4 * row_bytes), size.x, 4),
            right);
  std::ranges::rotate(bytes, bytes.begin() + row_bytes);
  EXPECT_NE(texel_checksum(format, bytes, size.x), right);
}

}  // namespace
}  // namespace pitchlight
