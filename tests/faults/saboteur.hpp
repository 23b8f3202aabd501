#pragma once

#include <cuda_runtime_api.h>

#include <map>
#include <mutex>
#include <string>

namespace pitchlight::testing {

// Stands between the product and the CUDA runtime: it can fail one allocation or copy, and counts what is
// held.
class Saboteur {
 public:
  using Holdings = std::map<std::string, long>;  // By kind, leaving out those at 0.

  static Saboteur& only();

  void fail_after(long sound_calls);
  std::string disarm();  // The call that was failed, or nothing if its turn never came.
  Holdings held();

  bool fails(const char* call);
  cudaError_t count(const char* kind, long change, cudaError_t result);

 private:
  std::mutex mutex_;
  long sound_calls_left_ = -1;
  std::string failed_call_;
  Holdings held_;
};

}  // namespace pitchlight::testing
