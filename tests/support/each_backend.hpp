#pragma once

#include <gtest/gtest.h>

#include "app/machine.hpp"

namespace pitchlight::testing {

// A suite that runs on both back ends, and reports itself skipped on CUDA where there is no GPU.
class EachBackend : public ::testing::TestWithParam<BackendChoice> {
 protected:
  void SetUp() override {
    if (GetParam() == BackendChoice::cuda && !machine.uses_cuda()) GTEST_SKIP() << machine.why_not_cuda();
  }

  Machine machine{{GetParam() == BackendChoice::cuda ? BackendChoice::automatic : BackendChoice::cpu}};
};

class OnGpu : public ::testing::Test {
 protected:
  void SetUp() override {
    if (!machine.uses_cuda()) GTEST_SKIP() << machine.why_not_cuda();
  }

  Machine machine;
};

inline std::string backend_name(const ::testing::TestParamInfo<BackendChoice>& info) {
  return info.param == BackendChoice::cuda ? "cuda" : "cpu";
}

}  // namespace pitchlight::testing

#define PITCHLIGHT_ON_EACH_BACKEND(suite)                                                       \
  INSTANTIATE_TEST_SUITE_P(, suite, ::testing::Values(BackendChoice::cpu, BackendChoice::cuda), \
                           pitchlight::testing::backend_name)
