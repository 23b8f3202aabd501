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
#include "tests/support/fields.hpp"
#include "tests/support/modes.hpp"

namespace pitchlight::testing {
namespace {

using ::testing::IsSupersetOf;

constexpr Size3 layered_size{131, 37, 29};  // Three bricks.

// They are new each time, so that no cache has them.
Sources layered_sources() {
  static const Field field = blobs(layered_size);
  return {field_volume({.size = layered_size, .type = VoxelType::int16}, field),
          field_volume({.size = layered_size, .type = VoxelType::int16},
                       [](glm::dvec3 at) { return at.y > 30 ? 600 : 0; })};
}

Scene layered_scene(bool labels) {
  const TransferFunction transfer{.colours = {{0, {1, 0.8, 0.3}}}, .opacities = {{100, 0}, {900, 0.6}}};
  return {.camera = default_camera({.size = layered_size}),
          .layers = {{.transfer = transfer},
                     {.source = 1, .look = labels ? Look::labels : Look::values, .transfer = transfer}}};
}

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

  void expect_flat(const std::function<void(int rounds)>& run_rounds) {
    struct Use {
      Saboteur::Holdings resources;
      double heap_mib, gpu_mib;
    };
    const auto after = [&](int rounds) {
      run_rounds(rounds);
      const Saboteur::Holdings resources = held();
      const struct mallinfo2 heap = mallinfo2();
      const cuda::MemoryUse gpu = cuda::context_of(*device).memory();
      return Use{resources, static_cast<double>(heap.uordblks + heap.hblkhd) / 0x1p20,
                 static_cast<double>(gpu.total - gpu.free) / 0x1p20};
    };
    const Use warm = after(24), last = after(500);
    std::fprintf(stderr, "Heap %.2f to %.2f MiB, GPU %.1f to %.1f MiB.\n", warm.heap_mib, last.heap_mib,
                 warm.gpu_mib, last.gpu_mib);
    EXPECT_EQ(last.resources, warm.resources);
    EXPECT_LT(last.heap_mib - warm.heap_mib, 6);
    EXPECT_LT(last.gpu_mib - warm.gpu_mib, 6);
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

TEST_F(Faults, EachCallOfAStreamedLoadIsReportedFreedAndCanBeTriedAgain) {
  const Saboteur::Holdings before = held();
  const Scene scene = layered_scene(true);
  VoxelRequest request = request_for(scene, layered_sources());
  request.streamed = true;
  const auto finished = [&](VoxelCache& cache) {
    Lease lease = cache.load(request);
    lease.survey({});
    Film film(device);
    renderer->finish(scene, lease, {{96, 64}}, film);
    return film.image();
  };
  const Image expected = finished(*std::make_shared<VoxelCache>(device, 256 << 20));
  std::vector<std::string> failed;
  for (long sound_calls = 0;; ++sound_calls) {
    ASSERT_EQ(held(), before);
    const auto cache = std::make_shared<VoxelCache>(device, 256 << 20);
    saboteur.fail_after(sound_calls);
    try {
      // A brick that fails after the last ray that needed it does no harm.
      EXPECT_TRUE(finished(*cache) == expected) << "call " << sound_calls;
    } catch (const Error&) {
      failed.push_back(saboteur.disarm());
      EXPECT_TRUE(finished(*cache) == expected) << failed.back() << ", call " << sound_calls;
      continue;
    }
    if (saboteur.disarm().empty()) break;
  }
  EXPECT_THAT(failed, IsSupersetOf({"cudaMalloc3DArray", "cudaMalloc3D", "cudaMalloc", "cudaMemcpy3DAsync",
                                    "cudaMemcpyAsync"}));
  std::fprintf(stderr, "Failed %zu calls in turn.\n", failed.size());
}

TEST_F(Faults, FiveHundredRoundsOfBricksAndLayersLeaveMemoryFlat) {
  const auto cache = std::make_shared<VoxelCache>(device, 256 << 20);
  expect_flat([&](int count) {
    for (int round = 0; round < count; ++round) {
      Scene scene = layered_scene(round % 4 < 2);
      scene.mode = round % 3 == 0 ? RenderMode::mip : RenderMode::dvr;
      VoxelRequest request = request_for(scene, layered_sources());
      request.streamed = round % 2 == 0;
      const Lease lease = cache->load(request);
      cache->use_spare_memory(lease, scene);
      Film film(device);
      // Every other streamed volume is dropped while its bricks are on their way.
      const FrameRequest frame{
          .image = {200 + round * 37 % 100, 150}, .fetching = Fetching::watching, .uses_extras = true};
      round % 8 < 4 ? renderer->finish(scene, lease, frame, film)
                    : static_cast<void>(renderer->render(scene, lease, frame, film));
    }
    cache->trim(nullptr);
  });
}

TEST_F(Faults, FiveHundredRoundsLeaveMemoryFlat) {
  Session session(std::make_shared<VoxelCache>(device), scratch / "state", [] {});
  expect_flat([&](int count) {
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
  });
}

}  // namespace
}  // namespace pitchlight::testing
