#include <gmock/gmock.h>

#include <cstdlib>

#include "app/session/session.hpp"
#include "tests/support/background.hpp"
#include "tests/support/ball_file.hpp"
#include "tests/support/each_device.hpp"

namespace pitchlight::testing {
namespace {

using FatalError = OnGpu;
using ::testing::HasSubstr;

TEST_F(FatalError, SavesTheSceneAndSaysHowToGoOn) {
  if (std::getenv("PITCHLIGHT_TEST_CRASH_GPU") == nullptr)
    GTEST_SKIP() << "It can stall OpenGL for other programs. Set PITCHLIGHT_TEST_CRASH_GPU=1.";
  const Scratch scratch;
  Session session(std::make_shared<VoxelCache>(device), scratch / "state", [] {});
  session.open(ball::write(scratch));
  wait_until("the load", [&] { return session.update(false), !session.load_status(); });
  Document& document = *session.document();
  document.scene.layers[0].iso_value = 77;

  // A real fault: the marcher writes its pixels to no memory at all.
  try {
    Film film(device);
    film.draw_into(std::bit_cast<std::byte*>(std::uintptr_t{256}));
    device->make_renderer()->render(document.scene, document.lease, {{16, 16}}, film);
    FAIL() << "The fault was not reported.";
  } catch (const DeviceError& error) {
    session.notice = {error.what(), true};  // As the window does.
  }
  session.update(false);
  const std::filesystem::path rescued = scratch / "state/rescued.scene.json";
  EXPECT_THAT(session.notice.value().text, AllOf(HasSubstr(rescued), HasSubstr("--backend cpu")));
  const SceneFile saved = read_scene(rescued);
  EXPECT_EQ(saved.scene.layers[0].iso_value, 77);
  EXPECT_EQ(saved.volumes.front().path, document.reference().path);
}

}  // namespace
}  // namespace pitchlight::testing
