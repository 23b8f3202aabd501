#pragma once

#include <filesystem>

#include "cuda/lab/free_play.hpp"

namespace pitchlight::lab {

struct Observation {
  std::string verdict;  // ok, refused, silently-wrong or crashed
  std::string status, failed_call;
  std::uint64_t wrong_voxels = 0;
};

struct Result {
  std::uint64_t voxels = 0;
  Observation predicted;
  std::optional<Observation> actual;  // Empty unless it ran on a GPU.
  // The GPU's status and voxels are the model's, and the right form of the case gave what was meant.
  bool agrees = false;
  std::vector<copy3d::Finding> findings;

  Bytes moved;
  std::optional<double> milliseconds;  // Right paths on a GPU.
  std::optional<double> drift_voxels;  // Where the volume is fed back through the array.

  Voxels meant, got;  // For pictures, and so reduced where the volume is large.

  const Observation& shown() const { return actual ? *actual : predicted; }
  double gigabytes_per_second() const { return static_cast<double>(moved.value()) / *milliseconds / 1e6; }
};

// "CUDA returned cudaSuccess, and 48 of 64 voxels are wrong."
std::string summary_of(const Result& result);

// Runs cases on the GPU and on the model, or on the model alone where `gpu` is not present.
class Lab {
 public:
  // `program` is the pitchlight executable, for cases that need a child process.
  Lab(Subject subject, Gpu gpu, std::filesystem::path program);

  const Subject& subject() const { return subject_; }
  const Gpu& gpu() const { return gpu_; }
  const std::vector<Case>& cases() const { return cases_; }

  Result run(const Case& chosen) const;
  Result run(const FreePlay& play)
      const;  // Only predicts a call that has an obstacle; throws InputError if it cannot.

  // A few more rounds of a case that feeds the volume back, from where `state` left off.
  Voxels advance(const Case& chosen, const Voxels& state, int rounds) const;

 private:
  Result run(const Case& chosen, bool on_gpu) const;
  bool right_form_works(const Case& chosen) const;

  Subject subject_;
  Gpu gpu_;
  std::filesystem::path program_;
  std::vector<Case> cases_;
};

}  // namespace pitchlight::lab
