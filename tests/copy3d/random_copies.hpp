#pragma once

#include <random>

#include "copy3d/rules.hpp"
#include "cuda/lab/experiment.hpp"

namespace pitchlight::testing {

struct RandomCopy {
  lab::Buffer src, dst;
  copy3d::Aim aim;
  copy3d::Call call;
};

// Right copies between every kind of memory, with up to three of their fields then spoiled.
class RandomCopies {
 public:
  RandomCopies(std::uint64_t seed, copy3d::Api api, copy3d::Bytes pitch_alignment = copy3d::Bytes{512})
      : random_(seed), api_(api), alignment_(pitch_alignment) {}

  RandomCopy next();
  std::vector<std::byte> noise(copy3d::Bytes size);

 private:
  std::uint64_t between(std::uint64_t low, std::uint64_t high) { return low + random_() % (high - low + 1); }
  lab::Buffer buffer(std::uint64_t element, copy3d::Extent box);
  std::uint64_t spoiled(std::uint64_t value, std::uint64_t element);
  void spoil(copy3d::Call& call);

  std::mt19937_64 random_;
  copy3d::Api api_;
  copy3d::Bytes alignment_;
};

// The memory that the tests give a side: its own, and for pageable memory all that the call could overrun.
copy3d::Bytes room_for(const RandomCopy& copy, copy3d::End end);

// Whether `after` is `before` with the aim's elements in place, looked at one element at a time. Padding may
// hold anything; the call must have stayed within both allocations.
bool aim_was_met(const RandomCopy& copy, const std::vector<std::byte>& src,
                 const std::vector<std::byte>& before, const std::vector<std::byte>& after);

std::string describe(const RandomCopy& copy);

}  // namespace pitchlight::testing
