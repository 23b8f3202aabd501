#include <gmock/gmock.h>

#include <functional>

#include "app/capture/step_volumes.hpp"
#include "render/base/errors.hpp"
#include "tests/support/scratch.hpp"
#include "tests/trace/fake/fake_capture.hpp"
#include "tests/trace/programs/lumps.hpp"

namespace pitchlight::testing {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::StartsWith;
using ::testing::ThrowsMessage;

constexpr copy3d::Triple size{61, 47, 39};
constexpr std::uint64_t row = size.x * sizeof(float), count = size.x * size.y * size.z;

template <class Voxel>
std::span<const std::byte> bytes_of(const std::vector<Voxel>& voxels) {
  return std::as_bytes(std::span(voxels));
}

std::string findings_of(FakeCapture& capture) {
  std::string all;
  for (const auto& entry : capture.finish().capture.record.findings)
    all += entry.finding.rule + ": " + entry.finding.message;
  return all;
}

template <class Voxel>
std::string upload_as(const std::vector<Voxel>& data, copy3d::Triple told, copy3d::Format format = {},
                      std::uint64_t slice_step = 1) {
  const Scratch scratch;
  FakeCapture capture(scratch / "run", told, format);
  capture.upload(bytes_of(data), told.x * format.size().value(), told.y * slice_step);
  return findings_of(capture);
}

std::vector<float> pattern(const std::function<double(double x, double y, double z)>& value) {
  std::vector<float> voxels;
  for (std::uint64_t z = 0; z < size.z; ++z) {
    for (std::uint64_t y = 0; y < size.y; ++y) {
      for (std::uint64_t x = 0; x < size.x; ++x)
        voxels.push_back(static_cast<float>(
            value(static_cast<double>(x), static_cast<double>(y), static_cast<double>(z))));
    }
  }
  return voxels;
}

TEST(Evidence, NamesTheDatasOwnLayout) {
  const std::vector<float> data = lumps(size.x, size.y, size.z);
  EXPECT_EQ(upload_as(data, size), "");
  EXPECT_EQ(upload_as(data, {61, 47, 20}, {}, 2), "");
  EXPECT_THAT(upload_as(data, {39, 47, 61}),
              AllOf(StartsWith("data-axis-order"), HasSubstr("looks like 61x47x39")));
  EXPECT_THAT(upload_as(data, {60, 47, 39}),
              AllOf(StartsWith("data-row-length"), HasSubstr("61 voxels long")));
  EXPECT_THAT(upload_as(data, {61, 46, 39}),
              AllOf(StartsWith("data-slice-height"), HasSubstr("47 rows high")));
  EXPECT_THAT(upload_as(std::vector<double>(data.begin(), data.end()), size),
              AllOf(StartsWith("data-type"), HasSubstr("like float64")));
  std::vector<float> counts = data;
  for (float& value : counts) value = std::floor(value);
  EXPECT_EQ(upload_as(counts, size), "");
  EXPECT_THAT(upload_as(counts, size, {copy3d::Number::unsigned_integer, 8}),
              AllOf(StartsWith("data-type"), HasSubstr("like float32")));
}

TEST(Evidence, IsNotMisledByTestPatterns) {
  const auto index = [](double x, double y, double z) { return x + size.x * (y + size.y * z); };
  const std::vector<std::function<double(double, double, double)>> patterns{
      index,
      [](double, double, double) { return 1; },
      [](double x, double y, double z) { return x + y + z; },
      [](double x, double y, double z) { return std::sin(0.3 * (x + y + z)); },
      [](double x, double y, double z) { return std::fmod(x + y + z, 2); },
      [](double x, double y, double z) { return std::hypot(x - 30, y - z - 4) < 6 ? 1 : 0; },
      [&](double x, double y, double z) { return std::fmod(index(x, y, z), 251); },
      [&](double x, double y, double z) { return std::sin(0.1 * index(x, y, z)); },
      [&](double x, double y, double z) { return std::fmod(std::sin(index(x, y, z)) * 43758.5, 1); }};
  for (std::size_t i = 0; i < patterns.size(); ++i) EXPECT_EQ(upload_as(pattern(patterns[i]), size), "") << i;
}

// What passes that sample at `offset` from each voxel's centre, along the axes of `moves`, are found to do.
std::string after_passes(float offset, std::array<bool, 3> moves, bool blurs) {
  const Scratch scratch;
  FakeCapture capture(scratch / "run", size);
  std::vector<float> data = lumps(size.x, size.y, size.z);
  capture.upload(bytes_of(data), row, size.y);
  capture.make_texture();
  const std::array<std::uint64_t, 3> steps{1, size.x, size.x * size.y};
  for (int pass = 0; pass < 3; ++pass) {
    for (std::size_t axis = 0; axis < 3; ++axis) {
      const std::vector<float> old = data;
      const float back = (moves[axis] ? std::max(-offset, 0.0F) : 0) + (blurs ? 0.1F : 0),
                  ahead = (moves[axis] ? std::max(offset, 0.0F) : 0) + (blurs ? 0.1F : 0);
      for (std::uint64_t i = steps[axis]; i + steps[axis] < count; ++i)
        data[i] = back * old[i - steps[axis]] + (1 - back - ahead) * old[i] + ahead * old[i + steps[axis]];
    }
    capture.upload(bytes_of(data), row, size.y, 0x9000'0000);
  }
  return findings_of(capture);
}

TEST(Evidence, NamesAMissingHalfButNoOtherMotion) {
  EXPECT_THAT(after_passes(-0.5F, {true, true, true}, false),
              AllOf(StartsWith("missing-half"), HasSubstr("0.50 along x, 0.50 along y, 0.50 along z")));
  EXPECT_THAT(after_passes(-0.5F, {false, false, true}, true), HasSubstr("passes: 0.50 along z."));
  EXPECT_THAT(after_passes(-1, {false, false, true}, false), HasSubstr("a whole voxel"));
  EXPECT_EQ(after_passes(0, {}, true), "");
  EXPECT_EQ(after_passes(-0.25F, {true, true, true}, false), "");
  EXPECT_EQ(after_passes(0.5F, {true, true, true}, false), "");
}

TEST(CapturedStep, MarksWhatNoSlabHasReached) {
  const Scratch scratch;
  FakeCapture fake(scratch / "run", size);
  const std::vector<float> data = lumps(size.x, size.y, size.z);
  for (const std::uint64_t z : {0, 16}) {
    fake.copy({.extent = {size.x, size.y, 16},
               .src = {FakeCapture::host, 0, row, size.y, {0, 0, z}},
               .dst = {.array = FakeCapture::array, .position = {0, 0, z}},
               .units = copy3d::Api::runtime},
              bytes_of(data));
  }
  const auto [capture, voxels] = fake.finish();
  const auto [source, before, after] = load_step(capture, capture.steps.size() - 1, *voxels).volumes;
  constexpr std::uint64_t slice = size.x * size.y;
  EXPECT_EQ(before.value().never_written, 23 * slice);
  EXPECT_EQ(after.value().never_written, 7 * slice);
  EXPECT_EQ(after->differing, 0);
  EXPECT_TRUE(std::equal(data.begin(), data.begin() + 32 * slice, after->values.begin()));
  EXPECT_EQ(source.value().values[20 * slice + 5], data[20 * slice + 5]);
  EXPECT_TRUE(std::isnan(source->values[5]));

  const StepVolumes reduced = load_step(capture, capture.steps.size() - 1, *voxels, {}, count / 4);
  EXPECT_EQ(reduced.volumes[StepVolumes::after].value().size, (Size3{31, 24, 20}));
  EXPECT_EQ(reduced.volumes[StepVolumes::after]->values[31 + 1], data[2 * size.x + 2]);
  EXPECT_EQ(reduced.volumes[StepVolumes::after]->never_written, 7 * slice);
}

TEST(CapturedStep, MarksWhatAFlatCopyMisplaces) {
  const Scratch scratch;
  FakeCapture fake(scratch / "run", size);
  const std::vector<float> data = lumps(size.x, size.y, size.z);
  fake.copy({.extent = {count * sizeof(float), 1, 1},
             .shape = trace::Shape::flat,
             .src = {FakeCapture::host},
             .dst = {FakeCapture::pitched}},
            bytes_of(data));
  const auto [capture, voxels] = fake.finish();
  const auto [source, before, after] = load_step(capture, capture.steps.size() - 1, *voxels).volumes;
  EXPECT_EQ(source.value().values, data);
  std::uint64_t beyond = 0, wrong = 0;
  for (std::uint64_t i = 0; i < count; ++i) {
    const std::uint64_t from = i / size.x * (FakeCapture::pitch / sizeof(float)) + i % size.x;
    beyond += from >= count ? 1 : 0;
    wrong += from < count && data[from] != data[i] ? 1 : 0;
  }
  EXPECT_EQ(after.value().never_written, beyond);
  EXPECT_EQ(after->differing, wrong);
}

TEST(CaptureFolder, NamesDamage) {
  const Scratch scratch;
  FakeCapture fake(scratch / "run", {5, 4, 3});
  fake.upload(bytes_of(lumps(5, 4, 3)), 20, 4);
  const auto [capture, voxels] = fake.finish();
  const std::string text = timeline_to_json(capture);
  const auto open = [&](const std::string& timeline, std::uint64_t bytes) {
    return trace::capture_from_json(capture.record, timeline, bytes);
  };
  EXPECT_EQ(open(text, voxels->size()), capture);
  EXPECT_THAT([&] { open(text, voxels->size() - 1); }, ThrowsMessage<InputError>(HasSubstr("too short")));
  EXPECT_THAT([&] { open(R"({"format": "pitchlight-capture", "version": 2})", 0); },
              ThrowsMessage<InputError>(HasSubstr("version 2")));
  // Any number may be wrong. The capture is then refused, or can still be shown.
  int refused = 0;
  for (std::size_t at = text.find_first_of("0123456789"); at != text.npos;
       at = text.find_first_of("0123456789", at + 1)) {
    for (const char* number : {"0", "3", "18446744073709551"}) {
      trace::Capture changed;
      try {
        changed = open(std::string(text).replace(at, 1, number), voxels->size());
      } catch (const InputError&) {
        ++refused;
        continue;
      }
      EXPECT_NO_THROW(load_step(changed, changed.steps.size() - 1, *voxels)) << at << ' ' << number;
    }
  }
  EXPECT_GT(refused, 50);
}

}  // namespace
}  // namespace pitchlight::testing
