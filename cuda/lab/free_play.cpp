#include "cuda/lab/free_play.hpp"

#include "copy3d/rules.hpp"

namespace pitchlight::lab {
namespace {

constexpr Bytes most_room{std::uint64_t{64} << 20};

}  // namespace

FreePlay::FreePlay(const Setup& setup, const Gpu& gpu) : setup_(setup) {
  const auto buffer = [&](Storage storage) {
    return make_buffer(storage, setup.format, free_play_size, gpu.pitch_alignment);
  };
  const copy3d::Position corner{Elements{10}, 8, 6};
  const copy3d::Aim middle{{Elements{36}, 32, 26}, corner, corner};
  right_ = chain({buffer(setup.from), buffer(setup.to)}, setup.region ? std::optional(middle) : std::nullopt);
  call = right_call();
}

copy3d::Judgement FreePlay::judge() const {
  return copy3d::judge(call, aim());
}

std::string FreePlay::obstacle() const {
  for (const copy3d::End end : copy3d::both_ends) {
    if (!call.side(end).memory.is_array() && reach_of(call, end) > most_room) {
      return "This call reaches too far past its buffers to be run safely.";
    }
  }
  // Larger buffers would hide this refusal, and without them only CUDA's own check would keep it inside.
  const auto refusal = refusal_of(call);
  if (refusal && refusal->finding.rule == "outside-allocation") {
    return "This call reaches past a pinned or device buffer, so it is not given to CUDA.";
  }
  return {};
}

Case FreePlay::to_case() const {
  Experiment tried = right_;
  tried.last_call() = call;
  tried.guarded = true;
  return {.id = "free-play",
          .title = "Free play",
          .group = Group::free_play,
          // A driver that believed a wrong kind would follow a device pointer on the host.
          .isolated = call.kind != right_call().kind && call.kind != copy3d::Kind::inferred,
          .tried = std::move(tried),
          .right = right_};
}

}  // namespace pitchlight::lab
