#if PITCHLIGHT_HAS_CUDA
#include <gmock/gmock.h>

#include <numeric>

#include "copy3d/copy3d.hpp"
#include "cuda/lab/gpu.hpp"

namespace pitchlight::testing {
namespace {

using namespace copy3d;
using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

constexpr Extent odd{Elements{61}, 7, 5};

template <class From, class To>
constexpr bool copies = requires(From& from, To& to) { copy3d::copy(from, to); };
template <class Pointer>
constexpr bool is_host_memory = requires(Pointer pointer) { host(pointer, odd); };

static_assert(copies<const Pinned<float>, Array<float>> && copies<Pitched<float>, AnyArray>);
static_assert(!copies<Pinned<float>, Array<int>> && !copies<Pinned<float>, const Array<float>>);
static_assert(is_host_memory<float*> && !is_host_memory<float**>);
static_assert(!std::is_copy_constructible_v<Array<float>> &&
              std::is_nothrow_move_constructible_v<Array<float>>);
static_assert(!std::is_copy_constructible_v<Pinned<float>> && !std::is_copy_constructible_v<AnyPitched>);

TEST(Copy3d, WidthAndPositionAreInElementsOnlyWithAnArray) {
  std::vector<short> voxels(odd.count()), other(odd.count());
  const Position at{Elements{3}, 2, 1};
  const Extent box{Elements{9}, 4, 2};
  const auto from = host(voxels, odd).region(at, box);
  const cudaMemcpy3DParms linear = Copy(from, device(other.data(), box, Bytes{512})).parameters();
  EXPECT_EQ(linear.extent.width, 18);
  EXPECT_EQ(linear.srcPos.x, 6);
  EXPECT_EQ(linear.srcPtr.pitch, 122);
  EXPECT_EQ(linear.srcPtr.ysize, 7);
  EXPECT_EQ(linear.dstPtr.pitch, 512);
  EXPECT_EQ(linear.kind, cudaMemcpyHostToDevice);

  const View<short> array(cudaArray_t{}, memory_of(Space::array, Bytes{2}, box));
  EXPECT_EQ(Copy(from, array).parameters().extent.width, 9);
  EXPECT_EQ(Copy(from, array).parameters().srcPos.x, 3);
}

TEST(Copy3d, ErrorsGiveTheNumbersAndTheFix) {
  std::vector<float> voxels(odd.count());
  const auto whole = host(voxels, odd);
  void* untyped = voxels.data();
  EXPECT_THAT([&] { host(voxels.data(), odd, Bytes{61}); }, ThrowsMessage<Error>(HasSubstr("at least 244")));
  EXPECT_THAT([&] { host(voxels, {Elements{244}, 7, 5}); }, ThrowsMessage<Error>(HasSubstr("holds 2135")));
  EXPECT_THAT([&] { whole.region({Elements{1}, 0, 0}, odd); },
              ThrowsMessage<Error>(HasSubstr("does not fit in 61x7x5")));
  EXPECT_THAT([&] { Copy(whole, whole.region({}, {Elements{2}, 2, 2})); },
              ThrowsMessage<Error>(HasSubstr("region()")));
  EXPECT_THAT([&] { Copy(whole, host(untyped, Bytes{2}, odd)); },
              ThrowsMessage<Error>(HasSubstr("converts nothing")));
  EXPECT_THAT([] { Array<float3>{odd}; }, ThrowsMessage<Error>(HasSubstr("float4")));
}

TEST(Copy3dGpu, RegionsTravelBetweenEveryPairOfPlaces) {
  if (!lab::find_gpu().present()) GTEST_SKIP() << "No GPU.";
  std::vector<short> voxels(odd.count()), zeros(odd.count());
  std::iota(voxels.begin(), voxels.end(), short{1});
  const Position from{Elements{3}, 2, 1}, to{Elements{40}, 1, 2};
  const Extent box{Elements{19}, 4, 3};
  std::vector<short> meant = zeros;
  for (std::uint64_t i = 0; i < box.count(); ++i) {
    const std::uint64_t x = i % 19, y = i / 19 % 4, z = i / 76;
    meant[((z + 2) * 7 + y + 1) * 61 + x + 40] = voxels[((z + 1) * 7 + y + 2) * 61 + x + 3];
  }
  struct Places {
    std::vector<short> pageable = std::vector<short>(odd.count());
    Pinned<short> pinned{odd, Bytes{130}};
    Pitched<short> pitched{odd}, backing{odd};
    Array<short> array{odd};
    std::array<View<short>, 5> views{host(pageable, odd), pinned.view(), pitched.view(),
                                     device(backing.data(), odd), array.view()};
  } sources, targets;
  for (const bool on_stream : {false, true}) {
    for (const View<short>& source : sources.views) {
      for (const View<short>& target : targets.views) {
        copy(host(voxels, odd), source);
        copy(host(zeros, odd), target);
        const Copy part(source.region(from, box), target.region(to, box));
        on_stream ? part.run(cudaStreamPerThread) : part.run();
        ASSERT_EQ(cudaStreamSynchronize(cudaStreamPerThread), cudaSuccess);
        std::vector<short> found(odd.count());
        copy(target, host(found, odd));
        EXPECT_EQ(found, meant);
      }
    }
  }
}

TEST(Copy3dGpu, FailuresCarryTheirCodeAndLeaveNoErrorBehind) {
  if (!lab::find_gpu().present()) GTEST_SKIP() << "No GPU.";
  const auto code_is = [](cudaError_t code) {
    return ::testing::Throws<Error>(::testing::Property(&Error::code, code));
  };
  EXPECT_THAT([] { Pitched<float>({Elements{1 << 16}, 1 << 16, 1 << 12}); },
              code_is(cudaErrorMemoryAllocation));
  EXPECT_THAT([] { Array<float>({Elements{1 << 20}, 2, 2}); }, code_is(cudaErrorInvalidValue));
  EXPECT_EQ(cudaGetLastError(), cudaSuccess);
}

}  // namespace
}  // namespace pitchlight::testing
#endif
