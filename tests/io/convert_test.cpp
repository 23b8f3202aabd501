#include "io/volume/write/convert.hpp"

#include <gmock/gmock.h>
#include <glm/gtc/matrix_transform.hpp>

#include <atomic>
#include <cmath>
#include <functional>

#include "io/volume/open_volume.hpp"
#include "render/levels/pyramid.hpp"
#include "render/volume/boxes.hpp"
#include "tests/support/fields.hpp"
#include "tests/support/program.hpp"
#include "tests/support/scratch.hpp"

namespace pitchlight {
namespace {

namespace fs = std::filesystem;
using Source = std::shared_ptr<const VolumeSource>;
using ::testing::Contains;
using ::testing::HasSubstr;
using testing::Scratch;
using ::testing::ThrowsMessage;

constexpr std::array every_name{"a.ome.zarr", "a.nrrd", "a.nii", "a.nii.gz"};

std::vector<double> values_of(const VolumeSource& source, const Region& region, Selection selection = {}) {
  const VolumeInfo& info = source.info();
  std::vector<std::byte> stored(region.size.voxels() * bytes_of(info.type));
  source.read(region, selection, stored);
  std::vector<double> values(region.size.voxels());
  decode_voxels(stored, info.type, source.byte_order(), values);
  for (double& value : values) value = info.to_physical(value);
  return values;
}

void expect_alike(const VolumeSource& copy, const VolumeSource& original) {
  const VolumeInfo &info = copy.info(), &wanted = original.info();
  ASSERT_EQ(std::tie(info.size, info.channels, info.frames, info.rgb),
            std::tie(wanted.size, wanted.channels, wanted.frames, wanted.rgb));
  EXPECT_EQ(info.patient_oriented, wanted.patient_oriented);
  EXPECT_EQ(info.in_millimetres, wanted.in_millimetres);
  for (int i = 0; i < 16; ++i)
    EXPECT_NEAR(info.index_to_world[i / 4][i % 4], wanted.index_to_world[i / 4][i % 4], 1e-5);
  for (std::uint64_t i = 0; i < info.channels * info.frames; ++i) {
    const Selection selection{i % info.channels, i / info.channels};
    EXPECT_TRUE(values_of(copy, {{}, info.size}, selection) ==
                values_of(original, {{}, info.size}, selection))
        << i;
  }
}

// Big-endian voxels whose bytes are below 64, so that no float is NaN.
Source noise(const VolumeInfo& info) {
  std::vector<std::byte> bytes(info.stored_bytes() * info.channels * info.frames);
  for (std::size_t i = 0; i < bytes.size(); ++i)
    bytes[i] = static_cast<std::byte>(i * 2654435761U % 4093 % 64);
  return std::make_shared<MemorySource>(info, std::move(bytes), std::endian::big);
}

// A large volume that costs no memory: its slice z has the value z + 1 along one diagonal, and is otherwise
// 0.
class Diagonals final : public VolumeSource {
 public:
  Diagonals(Size3 size, Size3 chunk) : info_{.size = size, .type = VoxelType::uint64}, chunk_(chunk) {}

  const VolumeInfo& info() const override { return info_; }
  Size3 chunk_size() const override { return chunk_; }

  void read_voxels(const Region& region, Selection /*selection*/, std::span<std::byte> out,
                   const std::stop_token& /*stop*/) const override {
    for (const Region& part : cut_into_cells(region, chunk_))
      voxels_read += cell_around(part.origin, chunk_, info_.size).size.voxels();
    std::ranges::fill(out, std::byte{});
    const auto [origin, size] = region;
    for (std::uint64_t row = 0; row < size.y * size.z; ++row) {
      const std::uint64_t x = origin.y + row % size.y - origin.x;
      if (x < size.x) out[(row * size.x + x) * 8] = static_cast<std::byte>(origin.z + row / size.y + 1);
    }
  }

  mutable std::atomic<std::uint64_t> voxels_read = 0;

 private:
  VolumeInfo info_;
  Size3 chunk_;
};

class Convert : public ::testing::Test {
 protected:
  Source copy_of(const Source& source, const char* name) {
    notes_ = io::convert(source, {.output = scratch_ / name});
    return open_volume(scratch_ / name);
  }

  void interrupt(const Source& source, const char* name, double when) {
    const std::stop_source stopping;
    const Progress progress{stopping.get_token(), [&](double fraction) {
                              if (fraction >= when) stopping.request_stop();
                            }};
    EXPECT_THROW(io::convert(source, {.output = scratch_ / name}, progress), Cancelled);
  }

  Scratch scratch_;
  std::vector<std::string> notes_;
};

TEST_F(Convert, KeepsEveryTypeChannelAndStep) {
  for (const VoxelType type : all_voxel_types) {
    const Source source = noise({.size = {67, 5, 3},
                                 .type = type,
                                 .channels = 2,
                                 .frames = 3,
                                 .index_to_world = scaling({0.5, 0.25, 2})});
    for (const char* name : every_name) {
      SCOPED_TRACE(std::string(name_of(type)) + " " + name);
      const Source copy = copy_of(source, name);
      EXPECT_EQ(copy->info().type, type);
      expect_alike(*copy, *source);
      remove_all(scratch_ / name);
    }
  }
  EXPECT_TRUE(is_empty(scratch_.path()));
}

TEST_F(Convert, KeepsColourAndATurnedShearedPlace) {
  glm::dmat4 matrix =
      glm::rotate(glm::translate(glm::dmat4(1.0), {10, -20, 30}), 0.4, {1, 2, 3}) * scaling({-0.5, 0.7, 2});
  matrix[2] += matrix[1] * 0.5;
  const Source source = noise({.size = {13, 7, 5},
                               .channels = 3,
                               .frames = 2,
                               .rgb = true,
                               .index_to_world = matrix,
                               .patient_oriented = true,
                               .in_millimetres = true});
  expect_alike(*copy_of(source, "a.ome.zarr"), *source);
  EXPECT_THAT(notes_, Contains(HasSubstr("turned, mirrored or sheared")));
  for (const char* name : {"a.nrrd", "a.nii"}) expect_alike(*copy_of(source, name), *source);
}

TEST_F(Convert, AppliesTheSlopeInATypeThatHoldsTheValues) {
  struct Case {
    double slope, intercept;
    VoxelType type;
  };
  for (const auto [slope, intercept, type] :
       {Case{1, -1024, VoxelType::int16}, Case{-9, 0, VoxelType::int32}, Case{0.25, 3, VoxelType::float32}}) {
    const Source source = noise({.size = {13, 7, 5},
                                 .type = VoxelType::uint16,
                                 .slope = slope,
                                 .intercept = intercept,
                                 .value_unit = "HU",
                                 .padding = ValueRange{0, 0}});
    for (const char* name : every_name) expect_alike(*copy_of(source, name), *source);
    const VolumeInfo info = open_volume(scratch_ / "a.ome.zarr")->info();
    EXPECT_EQ(info.type, type);
    EXPECT_EQ(info.value_unit, "HU");
    EXPECT_EQ(info.padding, (ValueRange{intercept, intercept}));
    remove_all(scratch_ / "a.ome.zarr");
  }
}

TEST_F(Convert, WritesLongSidesAsNifti2AndGzipsInPieces) {
  const Source source = noise({.size = {40001, 11, 7}, .type = VoxelType::int16});
  expect_alike(*copy_of(source, "a.nii.gz"), *source);
  EXPECT_EQ(testing::run({"gzip", "--test", scratch_ / "a.nii.gz"}).status, 0);
}

TEST_F(Convert, WritesTheLevelsThatWouldBeBuilt) {
  const Source source = noise({.size = {301, 135, 67},
                               .type = VoxelType::uint16,
                               .channels = 2,
                               .channel_info = {{"DAPI", {{0, 0, 1}}, ValueRange{5, 900}}, {"GFP \"é\""}},
                               .index_to_world = scaling({0.0005, 0.0005, 0.001}),
                               .in_millimetres = true});
  const Source copy = copy_of(source, "a.ome.zarr");
  const auto written = pyramid_of(copy, Pooling::mean), built = pyramid_of(source, Pooling::mean);
  ASSERT_EQ(written.size(), 3);
  for (std::size_t i = 0; i < written.size(); ++i) {
    EXPECT_FALSE(written[i].built);
    EXPECT_EQ(written[i].scale, built[i].scale);
    EXPECT_EQ(written[i].offset, built[i].offset);
    expect_alike(*written[i].source, *built[i].source);
  }
  const std::vector<ChannelInfo>& channels = copy->info().channel_info;
  ASSERT_EQ(channels.size(), 2);
  EXPECT_EQ(channels[0].colour, glm::dvec3(0, 0, 1));
  EXPECT_EQ(channels[0].window, (ValueRange{5, 900}));
  EXPECT_EQ(channels[1].name, "GFP \"é\"");
  EXPECT_FALSE(channels[1].colour || channels[1].window);
}

TEST_F(Convert, KeepsLabelsAsLabels) {
  const Source source =
      testing::field_volume({.size = {251, 9, 5},
                             .type = VoxelType::uint16,
                             .kind = DataKind::labels,
                             .label_info = {{700, "Nerve", {{1, 1, 0}}}}},
                            [](glm::dvec3 at) { return at == glm::dvec3(101, 3, 2) ? 700 : 0; });
  const Source copy = copy_of(source, "a.ome.zarr");
  EXPECT_EQ(read_voxel(*copy->levels().at(1).source, {}, {25, 0, 0}), 700);
  EXPECT_EQ(copy->info().kind, DataKind::labels);
  EXPECT_EQ(copy->info().label_info.at(0).name, "Nerve");
  EXPECT_EQ(copy->info().label_info.at(0).colour, glm::dvec3(1, 1, 0));
}

TEST_F(Convert, DecodesLargeSlicesOnceAndResumesWithoutThem) {
  const Size3 size{531, 513, 67};
  const auto source = std::make_shared<Diagonals>(size, Size3{size.x, size.y, 1});
  interrupt(source, "a.ome.zarr", 0.9);
  EXPECT_EQ(source->voxels_read, size.voxels());
  EXPECT_FALSE(exists(scratch_ / "a.ome.zarr/zarr.json") || exists(scratch_ / "a.ome.zarr/0/zarr.json"));
  EXPECT_THAT([&] { open_volume(scratch_ / "a.ome.zarr"); },
              ThrowsMessage<InputError>(HasSubstr("unfinished")));
  EXPECT_THAT([&] { copy_of(noise({.size = size}), "a.ome.zarr"); },
              ThrowsMessage<InputError>(HasSubstr("another input")));

  const fs::path left_by_a_kill = scratch_.write("a.ome.zarr/0/c/.pitchlight-12345678.part", "");
  const Source copy = copy_of(source, "a.ome.zarr");
  EXPECT_EQ(source->voxels_read, size.voxels());
  EXPECT_FALSE(exists(left_by_a_kill));
  const Region corner{{440, 440, 60}, {91, 73, 7}};
  EXPECT_TRUE(values_of(*copy, corner) == values_of(*source, corner));
  copy_of(source, "a.ome.zarr");
  EXPECT_THAT(notes_, Contains(HasSubstr("already finished")));
}

TEST_F(Convert, AnInterruptedFileLeavesTheOldOneAndResumes) {
  const Size3 size{171, 165, 67};
  const auto source = std::make_shared<Diagonals>(size, Size3{32, 32, 32});
  scratch_.write("a.nii.gz", "old");
  interrupt(source, "a.nii.gz", 0.51);
  EXPECT_EQ(testing::read_file(scratch_ / "a.nii.gz"), "old");
  const Source copy = copy_of(source, "a.nii.gz");
  EXPECT_EQ(source->voxels_read, size.voxels());
  EXPECT_FALSE(exists(scratch_ / "a.nii.gz.unfinished"));
  expect_alike(*copy, *source);
}

TEST_F(Convert, NamesAShardThatWasDamagedMeanwhile) {
  const Source source = noise({.size = {251, 9, 5}});
  interrupt(source, "a.ome.zarr", 0.1);
  resize_file(scratch_ / "a.ome.zarr/0/c/0/0/0", 100);
  EXPECT_THAT([&] { copy_of(source, "a.ome.zarr"); }, ThrowsMessage<InputError>(HasSubstr("0/c/0/0/0")));
}

TEST_F(Convert, TheCommandOverwritesNeitherItsInputNorAnotherFolder) {
  using testing::run_pitchlight;
  const Source source = noise({.size = {13, 7, 5}, .type = VoxelType::int16});
  copy_of(source, "a.nrrd");
  const fs::path input = scratch_ / "a.nrrd", store = scratch_ / "a.ome.zarr";
  create_symlink(input, scratch_ / "link.nii");
  for (const char* name : {"a.nrrd", "link.nii", "a.png"})
    EXPECT_EQ(run_pitchlight({"convert", input, "-o", scratch_ / name}).status, 2) << name;

  const fs::path theirs = scratch_.write("theirs.zarr/zarr.json", "{}");
  EXPECT_EQ(run_pitchlight({"convert", input, "-o", theirs.parent_path()}).status, 1);
  EXPECT_EQ(testing::read_file(theirs), "{}");

  EXPECT_EQ(run_pitchlight({"convert", input, "-o", store.string() + "/", "--show-as", "labels"}).status, 0);
  EXPECT_EQ(run_pitchlight({"convert", store, "-o", store}).status, 2);
  EXPECT_EQ(open_volume(store)->info().kind, DataKind::labels);
  expect_alike(*open_volume(store), *source);
}

}  // namespace
}  // namespace pitchlight
