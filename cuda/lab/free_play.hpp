#pragma once

#include "cuda/lab/catalogue.hpp"

namespace pitchlight::lab {

inline constexpr Extent free_play_size{Elements{60}, 50, 40};

// One copy between two buffers, with every number of the call open to change.
class FreePlay {
 public:
  struct Setup {
    Format format = float32;
    Storage from = Storage::pageable, to = Storage::array;
    bool region = false;  // The aim is a box in the middle, in place of the whole volume.
  };

  // Starts with the right call.
  FreePlay(const Setup& setup, const Gpu& gpu);

  const Setup& setup() const { return setup_; }
  const copy3d::Aim& aim() const { return right_.aim; }
  const copy3d::Call& right_call() const { return right_.steps.front().call; }

  copy3d::Call call;  // Change its numbers and its kind, not its memories.

  copy3d::Judgement judge() const;

  // Why the call will not be given to CUDA; empty if it will. What does run has buffers as large as it
  // reaches.
  std::string obstacle() const;

  Case to_case() const;

 private:
  Setup setup_;
  Experiment right_;
};

}  // namespace pitchlight::lab
