#include <gmock/gmock.h>

#include <map>
#include <random>

#include "app/engine/export/label_files.hpp"
#include "app/engine/numbers/tables.hpp"
#include "io/base/json.hpp"
#include "io/volume/open_volume.hpp"
#include "render/select/derived_sources.hpp"
#include "tests/support/ball_file.hpp"
#include "tests/support/fields.hpp"
#include "tests/support/program.hpp"

namespace pitchlight::testing {
namespace {

using ::testing::HasSubstr;
using Index = glm::dvec3;

// More than one block along y and z. A voxel has a volume of 9.
VolumeInfo sheared() {
  return {.size = {23, 139, 71},
          .type = VoxelType::int16,
          .index_to_world = {{0, 2, 0, 0}, {0, 0.4, -1.5, 0}, {-3, 0, 0, 0}, {10, -20, 30, 1}},
          .in_millimetres = true};
}

bool is_in(Index at, Index low, Index high) {
  return glm::clamp(at, low, high) == at;
}

std::vector<double> values_of(const VolumeSource& source) {
  std::vector<std::byte> stored(source.info().stored_bytes());
  source.read({{}, source.info().size}, {}, stored);
  std::vector<double> values(source.info().size.voxels());
  decode_physical(source, stored, values);
  return values;
}

// The part of each voxel, by flooding. 0 for none.
std::vector<int> flooded(const std::vector<double>& values, Size3 size, ValueRange range) {
  std::vector<int> parts(values.size());
  const std::array<std::uint64_t, 3> strides{1, size.x, size.x * size.y}, sides{size.x, size.y, size.z};
  int count = 0;
  for (std::size_t seed = 0; seed < values.size(); ++seed) {
    if (parts[seed] != 0 || !range.holds(values[seed])) continue;
    ++count;
    for (std::vector<std::size_t> open{seed}; !open.empty();) {
      const std::size_t at = open.back();
      open.pop_back();
      if (parts[at] != 0 || !range.holds(values[at])) continue;
      parts[at] = count;
      for (int axis = 0; axis < 3; ++axis) {
        const std::uint64_t place = at / strides[axis] % sides[axis];
        if (place > 0) open.push_back(at - strides[axis]);
        if (place + 1 < sides[axis]) open.push_back(at + strides[axis]);
      }
    }
  }
  return parts;
}

std::shared_ptr<const VolumeSource> noise() {
  const auto value = [](Index at) {
    return std::minstd_rand(static_cast<unsigned>(std::hash<double>()(at.x + 100 * at.y + 1e5 * at.z)))() %
           100;
  };
  return field_volume(sheared(), value, std::endian::big);
}

TEST(Parts, AreThoseThatFloodingFinds) {
  const auto source = noise();
  for (const ValueRange range : {ValueRange{0, 9}, {10, 41}, {20, 99}}) {
    const std::vector<int> expected = flooded(values_of(*source), source->info().size, range);
    const std::vector<double> ids = values_of(*labels_of_parts(*source, {{.range = range}}, {}));
    std::map<int, double> id_of;
    std::map<double, std::uint64_t> sizes;
    for (std::size_t i = 0; i < ids.size(); ++i) {
      ASSERT_EQ(id_of.emplace(expected[i], ids[i]).first->second, ids[i]);
      ++sizes[ids[i]];
    }
    ASSERT_EQ(id_of.size(), sizes.size());
    const Measurements table = measure_parts({source}, {.range = range}, {});
    ASSERT_EQ(table.rows.size() + 1, sizes.size());
    for (const Measurement& row : table.rows)
      ASSERT_EQ(row.sums.voxels(), sizes.at(static_cast<double>(row.id)));
    EXPECT_TRUE(std::ranges::is_sorted(table.rows, std::greater(),
                                       [](const Measurement& row) { return row.sums.voxels(); }));

    const auto large =
        std::ranges::count_if(table.rows, [](const Measurement& row) { return row.sums.voxels() >= 4; });
    EXPECT_EQ(std::ssize(measure_parts({source}, {.range = range, .least_voxels = 4}, {}).rows), large);
    EXPECT_EQ(measure_parts({source}, {.range = range, .largest = 1}, {}).rows.size(), 1U);
  }
}

TEST(Parts, ThatAreEnclosedLeaveOutTheAirAndWhatOpensToIt) {
  const auto solid = [](Index at) {
    const bool pore = is_in(at, {5, 60, 30}, {6, 69, 34}), channel = is_in(at, {12, 60, 30}, {22, 69, 34});
    return at.y < 3 || pore || channel ? 0 : 100;
  };
  const Measurements table =
      measure_parts({field_volume(sheared(), solid)}, {.range = {0, 50}, .enclosed = true}, {});
  ASSERT_EQ(table.rows.size(), 1U);
  EXPECT_EQ(table.rows[0].sums.voxels(), 100U);
}

TEST(Parts, TakeInAFloatThatIsTheirLimitAsTyped) {
  const auto source =
      field_volume({.size = {5, 3, 7}, .type = VoxelType::float32}, [](Index at) { return at.x / 10; });
  EXPECT_EQ(measure_parts({source}, {.range = {0.1, 0.3}}, {}).rows.at(0).sums.voxels(), 3U * 21);
  EXPECT_THROW(measure_parts({source}, {.range = {2, 3}}, {}), InputError);
}

// A box of 5x80x40 voxels, whose values rise along y from a large offset.
TEST(Measuring, GivesExactAnswersForAPartALabelAndARegion) {
  const Index low(3, 20, 11), high(7, 99, 50);
  VolumeInfo info = sheared();
  info.slope = 0.5;
  info.intercept = 1e9;
  const Specimen specimen{
      field_volume(info, [&](Index at) { return is_in(at, low, high) ? 100 + at.y : 0; })};
  // On a grid twice as fine along x, and flipped along z.
  VolumeInfo fine{.size = {46, 139, 71}, .type = VoxelType::uint32};
  fine.index_to_world =
      info.index_to_world * glm::dmat4({0.5, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, -1, 0}, {0, 0, 70, 1});
  const auto labels =
      field_volume(fine, [&](Index at) { return is_in({at.x / 2, at.y, 70 - at.z}, low, high) ? 4e9 : 0; });
  Specimen cropped = specimen;
  cropped.crop = {low / Index(22, 138, 70), high / Index(22, 138, 70)};

  for (const Measurements& table : {measure_parts(specimen, {.range = {1e9 + 1, 2e9}}, {}),
                                    measure_labels(specimen, labels, {}, {}), measure_whole(cropped, {})}) {
    ASSERT_EQ(table.rows.size(), 1U);
    const Measurement& row = table.rows.front();
    EXPECT_EQ(row.sums.voxels(), 16000U);
    EXPECT_DOUBLE_EQ(table.volume_of(row), 9 * 16000);
    EXPECT_EQ(row.sums.centroid(), (low + high) / 2.0);
    EXPECT_EQ(row.sums.mean(), 1e9 + 159.5 / 2);
    EXPECT_DOUBLE_EQ(row.sums.deviation(), std::sqrt((80.0 * 80 - 1) / 12) / 2);
    EXPECT_EQ(row.sums.least(), 1e9 + 60);
    EXPECT_EQ(row.sums.greatest(), 1e9 + 99.5);
  }
}

TEST(Measuring, CountsTheVoxelsOfSpheresAndBoxesAndLeavesOutWhatHasNoValue) {
  const Specimen specimen{field_volume({.size = {21, 19, 17}, .type = VoxelType::float32},
                                       [](Index at) { return at.x == 12 ? NAN : at.x; })};
  const std::vector<Mark> marks{{{0, 0, 0}, {5, 5, 5}},
                                {{10, 9, 8}, {10, 11, 8}, MarkKind::sphere},
                                {{4, 3, 2}, {-9, 1, 1}, MarkKind::box, {}, "Corner"},
                                {{90, 9, 8}, {91, 9, 8}, MarkKind::sphere}};
  const Measurements table = measure_regions(specimen, marks, {});
  ASSERT_EQ(table.rows.size(), 3U);
  EXPECT_EQ(table.rows[0].sums.voxels(), 33U);
  EXPECT_EQ(table.rows[0].sums.mean(), (330 - 12) / 32.0);
  EXPECT_EQ(table.rows[1].sums.voxels(), 5U * 3 * 2);
  EXPECT_THAT(table_text(table_of(table, Reader::program), TableForm::csv),
              HasSubstr("\n3,\"Sphere 2\",0,0,,,,,,,\n"));
  EXPECT_THROW(measure_regions(specimen, std::span(marks).last(1), {}), InputError);
}

TEST(Measuring, ALineProfileFollowsARamp) {
  const Specimen specimen{field_volume(sheared(), [](Index at) { return 3 * at.x - 2 * at.y + at.z; })};
  const VolumeInfo info = sheared();
  const auto profile =
      line_profile(specimen, {info.to_world({1.5, 7, 3}), info.to_world({20, 100.25, 60})}, {});
  ASSERT_GT(profile.size(), 200U);
  for (const ProfilePoint& point : profile)
    ASSERT_NEAR(point.value, glm::dot(info.to_index(point.world), Index(3, -2, 1)), 1e-9);
  EXPECT_DOUBLE_EQ(profile.back().distance, glm::distance(profile.front().world, profile.back().world));
}

TEST(Tables, KeepNamesAsTextInASpreadsheet) {
  const auto csv = [](std::string_view name) { return cell_text(name, TableForm::csv); };
  EXPECT_EQ(csv("=1+2"), R"("'=1+2")");
  EXPECT_EQ(csv(" @x"), R"("' @x")");
  EXPECT_EQ(csv("1-2"), R"("'1-2")");
  EXPECT_EQ(csv("007"), R"("'007")");
  EXPECT_EQ(csv(R"(3rd "ventricle", left)"), R"("3rd ""ventricle"", left")");
  EXPECT_EQ(cell_text("-x", TableForm::tabs), "'-x");
}

TEST(Lasso, HoldsWhatIsSeenThroughIt) {
  const VolumeInfo info = sheared();
  const ImageSize image{300, 200};
  const std::vector<glm::dvec2> outline{{-0.3, -0.2}, {0.25, -0.3}, {0.02, 0.01}, {0.3, 0.27}, {-0.2, 0.1}};
  const auto is_inside = [&](glm::dvec2 point) {
    double turn = 0;
    for (std::size_t i = 0; i < outline.size(); ++i) {
      const glm::dvec2 a = outline[i] - point, b = outline[(i + 1) % outline.size()] - point;
      turn += std::atan2(a.x * b.y - a.y * b.x, glm::dot(a, b));
    }
    return std::abs(turn) > 1;
  };
  const glm::dvec3 centre = info.to_world(drawn_box(info.size).centre());
  // The last looks along the rows, from inside the volume.
  for (const Camera& camera :
       {default_camera(info), Camera{centre + Index(200, 50, 90), centre, {0, 0, 1}, 40, true},
        Camera{centre + Index(0.1, 3, 0.2), centre + Index(0.1, 9, 0.2), {0, 0, 1}, 120}}) {
    const Mask mask(*noise(), {{Lasso{camera, outline}, true}}, {});
    const std::vector<double> left = values_of(*mask_as_labels(info, mask, {{}, info.size}));
    for (std::size_t i = 0; i < left.size(); ++i) {
      const Index3 at{i % info.size.x, i / info.size.x % info.size.y, i / info.size.x / info.size.y};
      const auto seen = project(camera, image, info.to_world(to_vector(at)));
      ASSERT_EQ(left[i] == 1, seen && is_inside(glm::dvec2(seen->x - 150, 100 - seen->y) / 200.0))
          << to_string(at);
    }
    EXPECT_GT(std::ranges::count(left, 1.0), 500);
  }
}

TEST(MeasureCommand, PrintsPartsAndSavesThemAsLabelsThatMeasureAlike) {
  const Scratch scratch;
  const std::string file = ball::write(scratch), labels = scratch / "parts.nii.gz";
  const Outcome parts =
      run_pitchlight({"measure", file, "--spacing", "1,2,500um", "--threshold", "1200:", "--json",
                      "--save-labels", labels, "--crop-from", "0.2,0.1,0.3"});
  ASSERT_EQ(parts.status, 0) << parts.err;
  const json::Field row = json::Field::parse(parts.out).items(1)[0];
  EXPECT_EQ(row["voxels"].count(), 7U);
  EXPECT_NEAR(row["volume"].number(), 7 * 0.001 * 0.002 * 0.5, 1e-15);
  EXPECT_NEAR(glm::distance(row["centroid"].vector(), ball::centre * Index(0.001, 0.002, 0.5)), 0, 1e-12);
  EXPECT_EQ(row["min"].number(), 1200);
  EXPECT_EQ(row["max"].number(), 1300);
  EXPECT_EQ(run_pitchlight({"measure", file, "--spacing", "1,2,500um", "--labels", labels, "--json"}).out,
            parts.out);
  EXPECT_THAT(run_pitchlight({"measure", file, "--spacing", "1,2,3um"}).out,
              ::testing::AllOf(HasSubstr("Volume (µm³)"), HasSubstr(" 289710 ")));
  EXPECT_THAT(run_pitchlight({"measure", file, "--csv"}).out,
              HasSubstr("\"Whole volume\",48285,48285,22,18,14,"));
}

TEST(MeasureCommand, TakesSeveralRegionsAndSavesAMask) {
  const Scratch scratch;
  const std::string file = ball::write(scratch), mask = scratch / "mask.nrrd";
  const auto voxels = [&](std::vector<std::string> flags) {
    flags.insert(flags.begin(), {"measure", file, "--json"});
    std::vector<std::uint64_t> counts;
    for (const json::Field& row : json::Field::parse(run_pitchlight(flags).out).items())
      counts.push_back(row["voxels"].count());
    return counts;
  };
  using ::testing::ElementsAre;
  EXPECT_THAT(voxels({"--sphere", "9,9,9,1", "--box", "-1,0,0,1,2,3", "--sphere", "9,9,9,2"}),
              ElementsAre(7, 24, 33));
  // The peak, and the six voxels that touch it.
  EXPECT_THAT(voxels({"--keep-largest", "1300:", "--save-mask", mask}), ElementsAre(7));
  EXPECT_THAT(voxels({"--labels", mask}), ElementsAre(7));
}

TEST(Measuring, CanBeCancelledAndThenLeavesNoFile) {
  const Scratch scratch;
  std::stop_source stop;
  const Progress progress{stop.get_token(), [&](double) { stop.request_stop(); }};
  EXPECT_THROW(measure_parts({noise()}, {.range = {0, 9}}, progress), Cancelled);
  EXPECT_THROW(measure_whole({noise()}, progress), Cancelled);
  EXPECT_THROW(save_mask({noise()}, scratch / "mask.nii.gz", progress), Cancelled);
  EXPECT_TRUE(is_empty(scratch.path()));
}

TEST(MeasureCommand, NamesMistakes) {
  const Scratch scratch;
  const std::string file = ball::write(scratch);
  const auto fails = [&](std::vector<std::string> flags, int status, const char* words) {
    flags.insert(flags.begin(), {"measure", file});
    const Outcome outcome = run_pitchlight(flags);
    EXPECT_EQ(outcome.status, status) << words;
    EXPECT_THAT(outcome.err, HasSubstr(words));
    EXPECT_EQ(outcome.out, "");
  };
  fails({"--threshold", "2000:3000"}, 1, "No voxel has a value from 2000 to 3000");
  fails({"--threshold", "5:2"}, 2, "must not be above");
  fails({"--min-voxels", "5"}, 2, "go with --threshold");
  fails({"--sphere", "1,2,3,4mm"}, 1, "names none");
  fails({"--threshold", "5:", "--save-labels", scratch / "a.png"}, 2, ".nrrd");
}

}  // namespace
}  // namespace pitchlight::testing
