#include <gmock/gmock.h>

#include <cstring>
#include <map>
#include <numbers>
#include <random>
#include <set>
#include <sstream>

#include "app/engine/mesh/surfaces.hpp"
#include "io/base/json.hpp"
#include "io/mesh/mesh_file.hpp"
#include "tests/support/ball_file.hpp"
#include "tests/support/fields.hpp"
#include "tests/support/program.hpp"

namespace pitchlight::testing {
namespace {

using Index = glm::dvec3;

constexpr Index centre(33.3, 64.2, 31.6);  // Where blocks meet.
constexpr double radius = 20, ball_volume = 4 * std::numbers::pi / 3 * radius * radius * radius;

// A voxel has a volume of 9.
VolumeInfo sheared(double mirror = 1) {
  return {.size = {67, 129, 59},
          .type = VoxelType::float32,
          .index_to_world = {{0, 2 * mirror, 0, 0}, {0, 0.4, -1.5, 0}, {-3, 0, 0, 0}, {10, -20, 30, 1}}};
}

Specimen ball_in(const VolumeInfo& info) {
  return {field_volume(info, [](Index at) { return 100 - glm::distance(at, centre); })};
}

// Positive where it faces outwards.
double volume_of(const Mesh& mesh) {
  double sum = 0;
  for (const auto& [a, b, c] : mesh.triangles)
    sum += glm::dot(Index(mesh.points[a]), glm::cross(Index(mesh.points[b]), Index(mesh.points[c])));
  return sum / 6;
}

// Every edge is run through once in each direction, and no two points lie together.
void expect_closed(const Mesh& mesh) {
  std::vector<std::pair<std::uint32_t, std::uint32_t>> edges, reversed;
  for (const Mesh::Triangle& triangle : mesh.triangles) {
    for (std::size_t i = 0; i < 3; ++i) {
      edges.emplace_back(triangle[i], triangle[(i + 1) % 3]);
      reversed.emplace_back(triangle[(i + 1) % 3], triangle[i]);
    }
  }
  std::ranges::sort(edges);
  std::ranges::sort(reversed);
  EXPECT_TRUE(edges == reversed);
  EXPECT_TRUE(std::ranges::adjacent_find(edges) == edges.end());
  std::set<std::array<float, 3>> places;
  for (const glm::vec3 point : mesh.points) places.insert({point.x, point.y, point.z});
  EXPECT_EQ(places.size(), mesh.points.size());
}

TEST(Mesh, OfABallHasItsVolumeEvenWhereTheGridIsMirrored) {
  for (const double mirror : {1.0, -1.0}) {
    Mesh mesh = isosurface(ball_in(sheared(mirror)), 100 - radius, false, {});
    expect_closed(mesh);
    EXPECT_NEAR(volume_of(mesh) / (9 * ball_volume), 1, 0.003);
    for (const glm::vec3 point : mesh.points)
      ASSERT_NEAR(glm::distance(sheared(mirror).to_index(point), centre), radius, 0.02);
  }
}

TEST(Mesh, OfNoiseIsClosedAtEveryFaceAndSeam) {
  for (const Size3 size : {Size3{63, 65, 33}, {1, 5, 3}, {64, 64, 1}, {5, 129, 64}}) {
    SCOPED_TRACE(to_string(size));
    // A third of the voxels lie at the very value.
    const auto noise = [](Index at) {
      return std::minstd_rand(
                 static_cast<unsigned>(std::hash<double>()(1 + at.x + 100 * at.y + 1e5 * at.z)))() %
             3;
    };
    const Specimen specimen{field_volume({.size = size}, noise)};
    for (const double value : {1.0, 1.5}) {
      const Mesh mesh = isosurface(specimen, value, false, {});
      expect_closed(mesh);
      EXPECT_GT(volume_of(mesh), 0);
    }
  }
}

TEST(Mesh, IsClosedWhereTheCropAndTheMaskCutIt) {
  const VolumeInfo info{.size = sheared().size, .type = VoxelType::float32};
  const auto cap = [](double height) { return std::numbers::pi * height * height * (radius - height / 3); };
  Specimen cropped = ball_in(info), masked = cropped;
  cropped.crop.low.z = 40.0 / 58;
  const Camera above{centre + Index(0.2, 0, 1), centre + Index(0.2, 0, 0), {0, 1, 0}, 90, true};
  masked.mask = Mask(*masked.source, {{Lasso{above, {{0, -50}, {50, -50}, {50, 50}, {0, 50}}}}}, {});
  for (const auto& [specimen, expected] :
       {std::pair(cropped, cap(centre.z + radius - 39.5)), {masked, cap(radius + 0.2)}}) {
    const Mesh mesh = isosurface(specimen, 100 - radius, false, {});
    expect_closed(mesh);
    EXPECT_NEAR(volume_of(mesh) / expected, 1, 0.01);
  }
}

TEST(Mesh, OfTheLargestPartIsAsSmoothAsWithNoMask) {
  const VolumeInfo info = sheared();
  Specimen two{field_volume(info, [](Index at) { return at.y < 9 ? 90 : 100 - glm::distance(at, centre); })};
  two.mask = Mask(*two.source, {{Threshold{.range = {75, 100}, .largest = 1}, true}}, {});
  EXPECT_TRUE(isosurface(two, 75, false, {}).points == isosurface(ball_in(info), 75, false, {}).points);
}

TEST(Mesh, OfALabelGrowsSmoothAndKeepsItsVolume) {
  VolumeInfo info = sheared();
  info.type = VoxelType::uint16;
  const auto labels =
      field_volume(info, [](Index at) { return glm::distance(at, centre) <= radius ? 300 : 7; });
  Mesh mesh = label_surface(ball_in(info), labels, 300, {});
  const auto roughness = [&] {
    double sum = 0;
    for (const glm::vec3 point : mesh.points)
      sum += std::pow(glm::distance(info.to_index(point), centre) - radius, 2);
    return sum;
  };
  const double before = roughness();
  smooth(mesh, 20, {});
  expect_closed(mesh);
  EXPECT_LT(roughness(), before / 3);
  EXPECT_NEAR(volume_of(mesh) / (9 * ball_volume), 1, 0.01);
  EXPECT_THROW(label_surface(ball_in(info), labels, 8, {}), InputError);
}

template <class Value>
Value value_at(const std::string& bytes, std::size_t offset) {
  Value value{};
  std::memcpy(&value, bytes.substr(offset, sizeof value).data(), sizeof value);
  return value;
}

TEST(Mesh, ComesBackFromEachFormat) {
  const Scratch scratch;
  const Mesh mesh = isosurface(ball_in(sheared()), 73, false, {});
  ASSERT_GT(mesh.triangles.size(), 1U << 14);
  const auto written = [&](const char* name) {
    return write_mesh(scratch / name, mesh), read_file(scratch / name);
  };
  const std::string stl = written("a.STL"), ply = written("a.ply"), glb = written("a.glb");
  const std::size_t points = mesh.points.size(), triangles = mesh.triangles.size();
  const std::size_t ply_start = ply.find("end_header\n") + 11,
                    glb_start = 28 + value_at<std::uint32_t>(glb, 12);
  ASSERT_EQ(stl.size(), 84 + 50 * triangles);
  ASSERT_EQ(ply.size(), ply_start + 12 * points + 13 * triangles);
  ASSERT_EQ(glb.size(), value_at<std::uint32_t>(glb, 8));
  EXPECT_EQ(value_at<std::uint32_t>(stl, 80), triangles);
  EXPECT_EQ(json::Field::parse(glb.substr(20, glb_start - 28))["accessors"].items(2)[1]["count"].count(),
            3 * triangles);
  std::istringstream obj(written("a.obj"));
  std::string word;
  std::getline(obj, word);
  for (std::size_t i = 0; i < points; ++i) {
    glm::vec3 point;
    obj >> word >> point.x >> point.y >> point.z;
    ASSERT_EQ(point, mesh.points[i]);
    ASSERT_EQ(value_at<glm::vec3>(ply, ply_start + 12 * i), point);
    ASSERT_EQ(value_at<glm::vec3>(glb, glb_start + 12 * i), point);
  }
  for (std::size_t i = 0; i < triangles; ++i) {
    Mesh::Triangle corners;
    obj >> word >> corners[0] >> corners[1] >> corners[2];
    for (std::uint32_t& corner : corners) --corner;
    ASSERT_EQ(corners, mesh.triangles[i]);
    ASSERT_EQ(value_at<Mesh::Triangle>(ply, ply_start + 12 * points + 13 * i + 1), corners);
    ASSERT_EQ(value_at<Mesh::Triangle>(glb, glb_start + 12 * points + 12 * i), corners);
    ASSERT_EQ(value_at<glm::vec3>(stl, 84 + 50 * i + 36), mesh.points[corners[2]]);
  }
}

TEST(MeshCommand, WritesASurfaceOrSaysWhyNotAndKeepsTheOldFile) {
  const Scratch scratch;
  const std::string file = ball::write(scratch), out = scratch / "ball.stl";
  ASSERT_EQ(run_pitchlight({"mesh", file, "-o", out, "--iso-value", "500"}).status, 0);
  const std::string surface = read_file(out);
  ASSERT_EQ(run_pitchlight({"mesh", file, "-o", out, "--threshold", "500:", "--label", "1"}).status, 0);
  const std::string label = read_file(out);
  EXPECT_EQ(label.size(), surface.size());
  EXPECT_NE(label, surface);

  const Outcome empty = run_pitchlight({"mesh", file, "-o", out, "--iso-value", "5000"});
  EXPECT_EQ(empty.status, 1);
  EXPECT_THAT(empty.err, ::testing::HasSubstr("There is no surface"));
  EXPECT_EQ(run_pitchlight({"mesh", file, "-o", out}).status, 2);
  EXPECT_EQ(run_pitchlight({"mesh", file, "-o", scratch / "a.png", "--label", "1"}).status, 2);
  EXPECT_EQ(read_file(out), label);
}

}  // namespace
}  // namespace pitchlight::testing
