// What the window's session does when CUDA fails it, and what it holds after long use.
#include <gmock/gmock.h>
#include <malloc.h>

#include "app/session/session.hpp"
#include "cuda/cuda_device.hpp"
#include "cuda/runtime/context.hpp"
#include "tests/faults/saboteur.hpp"
#include "tests/support/background.hpp"
#include "tests/support/ball_file.hpp"
#include "tests/support/each_device.hpp"
#include "tests/support/modes.hpp"

namespace pitchlight::testing {
namespace {

using ::testing::IsSupersetOf;

class Faults : public OnGpu {
 protected:
  void TearDown() override { saboteur.disarm(); }

  void finish_loading(Session& session) {
    wait_until("the load", [&] { return session.update(false), !session.load_status(); });
  }
  void open(Session& session, const std::filesystem::path& path) {
    session.open(path);
    finish_loading(session);
  }
  Image draw(Session& session, ImageSize size = {96, 64}) {
    return renderer->render(session.document()->scene, session.document()->lease, {size});
  }
  static void set_look(Session& session, RenderMode mode) {
    Scene& scene = session.document()->scene;
    session.document()->set_mode(mode);
    scene.light.shadows = scene.light.occlusion = true;
    scene.cinematic.samples = 2;
  }
  // Without what the device keeps for the next upload, which therefore has to allocate all of it again.
  Saboteur::Holdings held() {
    renderer = device->make_renderer();
    cuda::context_of(*device).exchange_ring(nullptr);
    while (cuda::context_of(*device).take_pinned(0)) {
    }
    return saboteur.held();
  }

  Saboteur& saboteur = Saboteur::only();
  std::unique_ptr<Renderer> renderer = device->make_renderer();
  Scratch scratch;
  const std::filesystem::path first = ball::write(scratch, "first"),
                              second = ball::write(scratch, "second", 700);
};

TEST_F(Faults, EachCallOfALoadIsReportedFreedAndCanBeTriedAgain) {
  const Saboteur::Holdings before = held();
  // Of more than one slab, and of a type that is narrowed on the way.
  const auto large =
      scratch.write("large_129x127x37_float64.raw", std::string(std::size_t{129} * 127 * 37 * 8, '@'));
  std::vector<std::string> failed;
  for (long sound_calls = 0;; ++sound_calls) {
    {
      const Scratch state;
      Session session(std::make_shared<VoxelCache>(device), state.path(), [] {});
      open(session, scratch.write("small_3x2x2_uint8.raw", "abcdefghijkl"));
      const Image shown = draw(session);
      const Saboteur::Holdings resident = held();

      saboteur.fail_after(sound_calls);
      open(session, large);
      const std::string call = saboteur.disarm();
      if (call.empty()) break;
      failed.push_back(call);
      std::fprintf(stderr, "Failed call %ld, %s.\n", sound_calls, call.c_str());
      ASSERT_TRUE(session.notice && session.notice->failure);
      EXPECT_EQ(session.document()->info().size, (Size3{3, 2, 2}));
      EXPECT_TRUE(draw(session) == shown);
      // The loader's thread may still be letting go.
      for (int tries = 0; tries < 400 && held() != resident; ++tries) {
        session.update(false);
        std::this_thread::sleep_for(std::chrono::milliseconds(5));
      }
      ASSERT_EQ(held(), resident);

      open(session, large);
      EXPECT_FALSE(session.notice.has_value()) << session.notice->text;
      EXPECT_EQ(session.document()->reference().path, large);
    }
    ASSERT_EQ(held(), before);
  }
  EXPECT_THAT(failed, IsSupersetOf({"cudaMalloc3DArray", "cudaMalloc3D", "cudaMalloc", "cudaHostRegister",
                                    "cudaCreateTextureObject", "cudaMemcpy3DAsync", "cudaMemcpyAsync"}));
}

TEST_F(Faults, EachCallOfAFrameIsReportedAndTheNextFrameIsRight) {
  const Saboteur::Holdings before = held();
  std::vector<std::string> failed;
  for (const RenderMode mode : all_render_modes) {
    Image expected;
    for (long sound_calls = -1;; ++sound_calls) {
      const Scratch state;
      Session session(std::make_shared<VoxelCache>(device), state.path(), [] {});
      open(session, first);
      set_look(session, mode);
      renderer = device->make_renderer();
      if (sound_calls < 0) {
        expected = draw(session);
        continue;
      }
      bool reported = false;
      saboteur.fail_after(sound_calls);
      try {
        draw(session);
      } catch (const Error&) {
        reported = true;
      }
      const std::string call = saboteur.disarm();
      if (call.empty()) break;
      failed.push_back(call);
      EXPECT_TRUE(reported && draw(session) == expected)
          << name_of(mode) << ", " << call << ", call " << sound_calls;
    }
  }
  EXPECT_EQ(held(), before);
  EXPECT_THAT(failed, IsSupersetOf({"cudaMalloc", "cudaMemcpyAsync"}));
  std::fprintf(stderr, "Failed %zu calls in turn.\n", failed.size());
}

TEST_F(Faults, FiveHundredRoundsLeaveMemoryFlat) {
  struct Use {
    Saboteur::Holdings resources;
    double heap_mib, gpu_mib;
  };
  Session session(std::make_shared<VoxelCache>(device), scratch / "state", [] {});
  const auto run_rounds = [&](int count) {
    for (int round = 0; round < count; ++round) {
      open(session, round % 2 == 0 ? first : second);
      // Stepped, it waits with its memory taken until it is cancelled.
      const auto whole = session.document()->lease.revision();
      session.streaming()->upload_again(Pace::stepped);
      wait_until("the upload",
                 [&] { return session.update(false), session.document()->lease.revision() != whole; });
      draw(session);
      session.cancel_load();
      set_look(session, all_render_modes.at(round % all_render_modes.size()));
      draw(session, {200 + round * 37 % 400, 150 + round * 53 % 300});
      EXPECT_FALSE(session.notice.has_value());
      if (round % 100 == 99) std::fprintf(stderr, "%d rounds.\n", round + 1);
    }
    open(session, first);
    std::this_thread::sleep_for(std::chrono::milliseconds(200));  // For the cancelled load's thread to end.
    session.update(false);
    const struct mallinfo2 heap = mallinfo2();
    const cuda::MemoryUse gpu = cuda::context_of(*device).memory();
    return Use{held(), static_cast<double>(heap.uordblks + heap.hblkhd) / 0x1p20,
               static_cast<double>(gpu.total - gpu.free) / 0x1p20};
  };
  const Use warm = run_rounds(24), last = run_rounds(500);
  std::fprintf(stderr, "Heap %.2f to %.2f MiB, GPU %.1f to %.1f MiB.\n", warm.heap_mib, last.heap_mib,
               warm.gpu_mib, last.gpu_mib);
  EXPECT_EQ(last.resources, warm.resources);
  EXPECT_LT(last.heap_mib - warm.heap_mib, 6);
  EXPECT_LT(last.gpu_mib - warm.gpu_mib, 6);
}

}  // namespace
}  // namespace pitchlight::testing
