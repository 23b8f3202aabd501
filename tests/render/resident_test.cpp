#include "render/resident.hpp"

#include <gtest/gtest.h>

#include "render/memory_source.hpp"
#include "render/upload_report.hpp"

namespace pitchlight {
namespace {

// Plans frames, and notes which light fields it is told to build.
class Planner final : public Resident {
 public:
  explicit Planner(const VolumeInfo& info)
      : Resident(std::make_shared<MemorySource>(info, std::vector<std::byte>(info.stored_bytes())), {}),
        planner_(*source_) {
    contents_ = std::make_shared<Contents>(Contents{.range = {0, 1000}});
  }

  std::string fields_built_for(const Scene& scene) {
    render(scene, {.image = {8, 8}}, {});
    return built_;
  }

  kernel::FrameParams prepare(const Scene& scene, const FrameRequest& request) override {
    return planner_.plan(scene, request, source_->info().size.z, contents_).params;
  }
  void upload(UploadMonitor& /*monitor*/) override {}
  void sample_plane(const SamplePlane& /*plane*/, std::span<float> /*values*/) override {}
  VoxelTrail follow_voxel(Index3 /*voxel*/) override { return {}; }

 private:
  FrameTimes draw(StackPlan& plan, PixelTarget /*target*/) override {
    built_ = std::string(plan.matter_stale ? "matter " : "") + (plan.beam_stale ? "beam" : "");
    return {};
  }

  FramePlanner planner_;
  std::string built_;
};

TEST(LightFields, AreRebuiltOnlyForWhatChangesThem) {
  Planner planner({.size = {13, 9, 7}, .type = VoxelType::uint16});
  Scene scene{.camera = {.eye = {6, 4, 50}, .target = {6, 4, 3}, .up = {0, 1, 0}},
              .transfer = {.colours = {{500, {1, 1, 1}}}, .opacities = {{400, 0}, {600, 0.5}}},
              .labels = {.listed = {{3, "Heart"}}},
              .light = {.shadows = true, .occlusion = true}};
  EXPECT_EQ(planner.fields_built_for(scene), "matter beam");
  scene.background.r = scene.transfer.colours[0].colour.g = scene.labels.listed[0].colour.b = 0.5;
  scene.labels.listed[0].name = "Cor";
  EXPECT_EQ(planner.fields_built_for(scene), "");
  scene.camera.eye.x = 30;
  EXPECT_EQ(planner.fields_built_for(scene), "beam");
  scene.transfer.opacities[1].opacity = 0.6;
  EXPECT_EQ(planner.fields_built_for(scene), "matter beam");
  scene.labels.listed[0].visible = false;
  EXPECT_EQ(planner.fields_built_for(scene), "matter beam");
}

}  // namespace
}  // namespace pitchlight
