// Voxels that lie in GPU memory give the numbers and meshes that the same ones on the host do, and are not
// read through the host.

#include <gmock/gmock.h>

#include "app/engine/mesh/surfaces.hpp"
#include "tests/cuda/never_on_the_host.hpp"
#include "tests/support/each_device.hpp"
#include "tests/support/fields.hpp"

namespace pitchlight::testing {
namespace {

// More than one block along y and z, and more than one word of bits along x.
constexpr Size3 size{83, 139, 71};
constexpr Box crop{{0.1, 0.2, 0.05}, {0.95, 0.9, 0.8}};

double waves(glm::dvec3 at) {
  return 100 + 90 * std::sin(0.31 * at.x) * std::sin(0.17 * at.y + 1) * std::cos(0.23 * at.z);
}

SharedSource scan(VoxelType type) {
  return field_volume({.size = size, .type = type}, [type](glm::dvec3 at) {
    if (!is_floating(type)) return std::round(waves(at));
    return static_cast<int>(at.x + 3 * at.y + 7 * at.z) % 101 == 0 ? HUGE_VAL : waves(at);
  });
}

// On a grid of their own, midway between whose voxels many of the scan's lie.
SharedSource labels(VoxelType type, double first_id) {
  const VolumeInfo info{.size = {71, 41, 37},
                        .type = type,
                        .index_to_world = {{0, 2, 0, 0}, {2, 0, 0, 0}, {0, 0.3, 1.2, 0}, {7, -3, 4, 1}}};
  return field_volume(info, [first_id](glm::dvec3 at) {
    return at.y > 35 ? 0 : first_id + std::floor(at.x / 9) + 8 * std::floor(at.y / 5);
  });
}

SharedSource on_gpu(const SharedSource& source) {
  return std::make_shared<NeverOnTheHost>(*source);
}

Specimen whole(const SharedSource& source) {
  return {source};
}

Specimen cut(const SharedSource& source) {
  return {.source = source, .crop = crop, .mask = Mask(*source, {{Threshold{.range = {170, 300}}}}, {})};
}

void expect_same(const Measurements& found, const Measurements& expected) {
  ASSERT_EQ(found.rows.size(), expected.rows.size());
  const auto exact = [](const Measurement& row) {
    return std::tuple(row.id, row.sums.voxels(), row.sums.centroid());
  };
  const auto values = [](const Sums& sums) {
    return std::vector{sums.mean(), sums.deviation(), sums.least(), sums.greatest()};
  };
  for (std::size_t i = 0; i < found.rows.size(); ++i) {
    ASSERT_TRUE(exact(found.rows[i]) == exact(expected.rows[i])) << "row " << i;
    ASSERT_THAT(values(found.rows[i].sums),
                ::testing::Pointwise(::testing::NanSensitiveDoubleNear(1e-9), values(expected.rows[i].sums)));
  }
}

void expect_same(const Mesh& found, const Mesh& expected) {
  EXPECT_TRUE(found.triangles == expected.triangles);
  EXPECT_TRUE(found.points == expected.points);
}

// Of each type of scan, whole and under a crop and a mask.
template <class Work>
void expect_as_on_the_host(const Work& work) {
  for (const VoxelType type : {VoxelType::uint8, VoxelType::int16, VoxelType::float32, VoxelType::float64}) {
    const SharedSource source = scan(type);
    for (const auto specimen_of : {whole, cut})
      expect_same(work(specimen_of(on_gpu(source))), work(specimen_of(source)));
  }
}

using NumbersInGpuMemory = OnGpu;

TEST_F(NumbersInGpuMemory, OfTheWholeAndOfRegions) {
  expect_as_on_the_host([](const Specimen& specimen) { return measure_whole(specimen, {}); });
  const std::vector<Mark> marks{{{40, 60, 30}, {60, 70, 35}, MarkKind::sphere},
                                {{9, 50, 20}, {77, 90, 40}, MarkKind::box}};
  expect_as_on_the_host([&](const Specimen& specimen) { return measure_regions(specimen, marks, {}); });
}

TEST_F(NumbersInGpuMemory, OfParts) {
  expect_as_on_the_host([](const Specimen& specimen) {
    return measure_parts(specimen, {.range = {120, 180}, .crop = specimen.crop, .least_voxels = 3}, {});
  });
}

TEST_F(NumbersInGpuMemory, OfLabelsWhereverTheyAndTheScanLie) {
  const SharedSource values = scan(VoxelType::float32);
  for (const SharedSource& ids :
       {labels(VoxelType::uint8, 1), labels(VoxelType::int64, 5e12), labels(VoxelType::float32, -9)}) {
    const Measurements expected = measure_labels(cut(values), ids, {}, {});
    EXPECT_GT(expected.rows.size(), 20U);
    expect_same(measure_labels(cut(on_gpu(values)), on_gpu(ids), {}, {}), expected);
    expect_same(measure_labels(cut(on_gpu(values)), ids, {}, {}), expected);
    expect_same(measure_labels(cut(values), on_gpu(ids), {}, {}), expected);
  }
  EXPECT_THAT([&] { measure_labels({values}, on_gpu(labels(VoxelType::float32, 0.5)), {}, {}); },
              ::testing::ThrowsMessage<InputError>(::testing::HasSubstr("is not a segmentation")));
}

TEST_F(NumbersInGpuMemory, AlongALine) {
  const auto profile = [](const SharedSource& source) {
    std::vector<double> values;
    for (const ProfilePoint& point : line_profile({source}, {{-3, 7, 9}, {80, 131, 66}}, {}))
      values.push_back(point.value);
    return values;
  };
  const SharedSource source = scan(VoxelType::float32);
  EXPECT_THAT(profile(on_gpu(source)),
              ::testing::Pointwise(::testing::NanSensitiveDoubleNear(1e-9), profile(source)));
}

TEST_F(NumbersInGpuMemory, Surfaces) {
  for (const bool below : {false, true})
    expect_as_on_the_host([=](const Specimen& specimen) { return isosurface(specimen, 140, below, {}); });
  const SharedSource ids = labels(VoxelType::int32, 1e6);
  const Specimen specimen = cut(scan(VoxelType::uint8));
  expect_same(label_surface(specimen, on_gpu(ids), 1000020, {}), label_surface(specimen, ids, 1000020, {}));
  EXPECT_THROW(label_surface(specimen, on_gpu(ids), 7, {}), InputError);
}

}  // namespace
}  // namespace pitchlight::testing
