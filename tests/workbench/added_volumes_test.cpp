#include <fmt/core.h>
#include <gmock/gmock.h>

#include "app/engine/measure/probing.hpp"
#include "app/engine/mesh/surfaces.hpp"
#include "app/engine/open/devices.hpp"
#include "app/session/looks.hpp"
#include "app/session/volumes.hpp"
#include "render/scene/contrast.hpp"
#include "render/scene/layer_edits.hpp"
#include "tests/support/background.hpp"
#include "tests/support/layer_files.hpp"

namespace pitchlight::testing {
namespace {

using namespace three_balls;
using ::testing::HasSubstr;

class Volumes : public ::testing::Test {
 protected:
  void finish() {
    wait_until("the load", [this] { return session.update(false), !session.load_status(); });
  }
  void open(const std::filesystem::path& path) {
    open_any_file(session, path);
    finish();
  }
  Document& document() { return *session.document(); }
  Scene& scene() { return document().scene; }
  std::string probe(glm::dvec3 world) { return probe_line(document().lease, scene(), world); }

  Scratch scratch;
  Session session{std::make_shared<VoxelCache>(choose_device()), scratch / "state", [] {}};
};

TEST_F(Volumes, AnAddedOneIsProbedAndMeasuredWhereItIsPut) {
  open(write_scan(scratch));
  add_volume(session, write_labels(scratch));
  finish();
  EXPECT_THAT(probe(centres[1]), HasSubstr("= 17"));
  const auto middle = [&] {
    const Measurements table = measure_whole(document().specimen(), {});
    return table.centroid_of(table.rows.at(0));
  };
  EXPECT_EQ(middle(), glm::dvec3(22, 19, 14));

  place_volume(session, 1, {.shift = centres[1] - centres[2]});
  finish();
  EXPECT_THAT(probe(centres[1]), HasSubstr("= 2035"));
  EXPECT_EQ(middle(), glm::dvec3(8, 18, 14));

  const Scene before = scene();
  place_volume(session, 1, {.shift = {500, 0, 0}});
  EXPECT_THAT(session.notice.value().text, HasSubstr("overlap"));
  EXPECT_TRUE(scene() == before);
}

TEST_F(Volumes, OneThatLiesApartChangesNothing) {
  open(write_scan(scratch));
  const Scene before = scene();
  add_volume(session, write_labels(scratch, {500, 0, 0}));
  finish();
  EXPECT_TRUE(scene() == before);
}

TEST_F(Volumes, RulersAndTheCameraGoWithTheScansSpacing) {
  open(write_scan(scratch));
  scene().annotations.marks.push_back({centres[0], centres[2]});
  const glm::dvec3 target = scene().camera.target;
  place_volume(session, 0, {.spacing = glm::dvec3(2, 1, 1), .in_millimetres = true});
  finish();
  EXPECT_EQ(document().info().spacing(), glm::dvec3(2, 1, 1));
  const Mark& ruler = scene().annotations.marks.at(0);
  EXPECT_LT(glm::distance(ruler.to - ruler.from, {56, 2, 0}), 1e-9);
  EXPECT_LT(glm::distance(document().info().to_index(scene().camera.target), target), 1e-9);
}

TEST_F(Volumes, TheMagnitudeTakesThePlaceOfItsChannels) {
  open(write_channels(scratch, 4));
  add_magnitude(session);
  finish();
  EXPECT_EQ(std::ranges::count_if(scene().layers, &Layer::visible), 1);
  EXPECT_THAT(probe(centres[0]), HasSubstr("= 4123.1"));  // Of 1000 and 4000.
  remove_layer(document(), scene().layers.back());
  finish();
  EXPECT_TRUE(scene().layers.at(0).visible);
}

TEST_F(Volumes, OverlappingSegmentsKeepAllOfTheirVoxels) {
  // Two layers of 7x3x3 voxels. Segment 5 fills x = 1 to 5 of the middle row, and segment 9 x = 2 and 3.
  std::string voxels(std::size_t{2} * 63, '\0');
  for (std::size_t x = 1; x <= 5; ++x) voxels[2 * (28 + x)] = 5;
  for (std::size_t x = 2; x <= 3; ++x) voxels[2 * (28 + x) + 1] = 9;
  open(scratch.write("a.seg.nrrd",
                     "NRRD0004\ntype: uchar\ndimension: 4\nsizes: 2 7 3 3\nkinds: list domain domain domain\n"
                     "encoding: raw\nSegment0_Name:=Liver\nSegment0_LabelValue:=5\nSegment0_Layer:=0\n"
                     "Segment1_Name:=Lesion\nSegment1_LabelValue:=9\nSegment1_Layer:=1\n\n" +
                         voxels));
  std::string sizes;
  for (const Measurement& row :
       measure_labels(document().specimen(), document().labels(), scene().layers[0].labels, {}).rows)
    sizes += fmt::format("{} {} {};", row.id, row.name, row.sums.voxels());
  EXPECT_EQ(sizes, "5 Liver 5;9 Lesion 2;");
  // One closed surface with no hole in it has two points more than half of its triangles.
  const Mesh liver = label_surface(document().specimen(), document().labels(), 5, {});
  EXPECT_EQ(liver.points.size(), liver.triangles.size() / 2 + 2);

  EXPECT_THAT(probe({2, 1, 1}), ::testing::ContainsRegex("Lesion.*Liver"));
  set_label(scene().layers[0].labels, 9, &Label::visible, false);
  EXPECT_THAT(probe({2, 1, 1}), ::testing::ContainsRegex("Liver.*Lesion"));
}

TEST(MinAndMax, HoldForBothSignsOfAStatisticalMap) {
  const TransferFunction map{.opacities = {{-6, 1}, {-2, 0}, {2, 0}, {6, 1}}};
  EXPECT_EQ(min_and_max(map), (ValueRange{2, 6}));
  const TransferFunction strict = with_min_and_max(map, {3, 11});
  for (const double sign : {-1, 1}) {
    EXPECT_EQ(strict.opacity_at(2.9 * sign), 0);
    EXPECT_DOUBLE_EQ(strict.opacity_at(7 * sign), 0.5);
  }
}

}  // namespace
}  // namespace pitchlight::testing
