#if PITCHLIGHT_HAS_CUDA
#include <cuda.h>
#include <dlfcn.h>
#include <gtest/gtest.h>

#include <map>

#include "cuda/lab/gpu.hpp"
#include "cuda/lab/gpu/live_buffer.hpp"
#include "tests/copy3d/random_copies.hpp"

namespace pitchlight::testing {
namespace {

using namespace copy3d;

int call_driver(const Call& call, Address src, Address dst) {
  // Looked up at run time, so that the tests start on machines with no driver.
  static const auto memcpy_3d =
      reinterpret_cast<decltype(&cuMemcpy3D)>(dlsym(dlopen("libcuda.so.1", RTLD_LAZY), "cuMemcpy3D_v2"));
  const auto type = [](const Side& side) {
    if (side.memory.is_array()) return CU_MEMORYTYPE_ARRAY;
    return side.memory.space == Space::device ? CU_MEMORYTYPE_DEVICE : CU_MEMORYTYPE_HOST;
  };
  const Side &s = call.src, &d = call.dst;
  const CUDA_MEMCPY3D parameters{s.position.x,
                                 s.position.y,
                                 s.position.z,
                                 0,
                                 type(s),
                                 src.pointer,
                                 reinterpret_cast<CUdeviceptr>(src.pointer),
                                 reinterpret_cast<CUarray>(src.array),
                                 nullptr,
                                 s.pitch.value(),
                                 s.ysize,
                                 d.position.x,
                                 d.position.y,
                                 d.position.z,
                                 0,
                                 type(d),
                                 const_cast<void*>(dst.pointer),
                                 reinterpret_cast<CUdeviceptr>(dst.pointer),
                                 reinterpret_cast<CUarray>(dst.array),
                                 nullptr,
                                 d.pitch.value(),
                                 d.ysize,
                                 call.extent.x,
                                 call.extent.y,
                                 call.extent.z};
  return memcpy_3d(&parameters);
}

class Comparison {
 public:
  Comparison(Api api, Bytes pitch_alignment) : random_(2026, api, pitch_alignment) {}

  // Does the next copy, and says how it differed from the rules and the model.
  std::string next() {
    const RandomCopy copy = random_.next();
    const Judgement judgement = judge(copy.call, copy.aim);
    ++verdicts[judgement.verdict];
    lab::LiveBuffer src(copy.src, room_for(copy, End::src)), dst(copy.dst, room_for(copy, End::dst));
    bool met = true;
    // A wrong byte can be right by chance, so what looks right against the verdict is filled again.
    for (int fill = 0; fill < (judgement.verdict == Verdict::silently_wrong ? 4 : 1) && met; ++fill) {
      const auto source = random_.noise(src.room()), before = random_.noise(dst.room());
      src.write(source);
      dst.write(before);
      const int status = submit(copy.call, src.address(), dst.address());
      if (status != static_cast<int>(judgement.status))
        return "status " + std::to_string(status) + ": " + describe(copy);
      auto modelled = before;
      if (status == 0) copy3d::apply(copy.call, source, modelled);
      const auto after = dst.read();
      if (after != modelled) return "voxels: " + describe(copy);
      met = status == 0 && aim_was_met(copy, source, before, after);
    }
    return met == (judgement.verdict == Verdict::ok) ? "" : "verdict: " + describe(copy);
  }

  std::map<Verdict, int> verdicts;

 private:
  int submit(const Call& call, Address src, Address dst) {
    const auto named = [&](const Side& side, Address address) {
      if (side.named != Named::both) return side.named == Named::one ? address : Address{};
      return Address{address.pointer != nullptr ? address.pointer : spare_pointer_.data(),
                     address.array != nullptr ? address.array : spare_array_.handle()};
    };
    const cudaMemcpy3DParms parameters = parameters_of(call, named(call.src, src), named(call.dst, dst));
    on_stream_ = !on_stream_;
    const int status = call.api == Api::driver ? call_driver(call, src, dst)
                       : on_stream_            ? cudaMemcpy3DAsync(&parameters, cudaStreamPerThread)
                                               : cudaMemcpy3D(&parameters);
    static_cast<void>(cudaGetLastError());
    EXPECT_EQ(cudaDeviceSynchronize(), cudaSuccess);
    return status;
  }

  RandomCopies random_;
  Pinned<float> spare_pointer_{{Elements{4}, 4, 4}};
  Array<float> spare_array_{{Elements{4}, 4, 4}};
  bool on_stream_ = false;
};

void compare(Api api, int count) {
  const lab::Gpu gpu = lab::find_gpu();
  if (!gpu.present()) GTEST_SKIP() << "No GPU.";
  Comparison comparison(api, gpu.pitch_alignment);
  int disagreements = 0;
  for (int i = 0; i < count; ++i) {
    const std::string difference = comparison.next();
    if (!difference.empty() && ++disagreements <= 20) ADD_FAILURE() << "Copy " << i << ", " << difference;
  }
  EXPECT_EQ(disagreements, 0);
  for (const Verdict verdict : {Verdict::ok, Verdict::refused, Verdict::silently_wrong}) {
    EXPECT_GT(comparison.verdicts[verdict], count / 20);
    std::cout << name_of(verdict) << ": " << comparison.verdicts[verdict] << '\n';
  }
}

TEST(RulesGpu, AgreeWithTheRuntimeOnTenThousandRandomCopies) {
  compare(Api::runtime, 10'000);
}

TEST(RulesGpu, AgreeWithTheDriverOnTwoThousandRandomCopies) {
  compare(Api::driver, 2'000);
}

}  // namespace
}  // namespace pitchlight::testing
#endif
