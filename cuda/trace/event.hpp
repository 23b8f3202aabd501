#pragma once

#include <cstdint>
#include <type_traits>

#include "copy3d/call.hpp"
#include "copy3d/texture_rules.hpp"

// What the injected library appends to the journal. It only reports; all judging is done outside the traced
// process, where a crash cannot take it along. Both sides come from one build, so this is no stored format.
namespace pitchlight::trace {

inline constexpr const char* journal_variable = "PITCHLIGHT_TRACE_JOURNAL";

enum class What {
  attached,  // `status` is CUPTI's, and the text its name.
  site,      // The text is a call stack, a line of "offset module" for each frame.
  allocate,
  release,
  allocate_array,
  describe_array,  // How arrays that were made elsewhere, such as in OpenGL, become known.
  release_array,
  // Copies are written on entry, since they may crash, and are followed by `returned`.
  flat_copy,
  copy_2d,
  copy_3d,
  returned,
  texture,
  lost_error,  // cudaGetLastError was called twice, and the second result was turned into text.
  reset
};

struct Place {
  std::uint64_t pointer = 0, array = 0;
  std::uint64_t pitch = 0, ysize = 0;
  copy3d::Triple position;
  bool on_stack = false;
  bool holds_address = false;  // The first word at `pointer` is the address of mapped memory.
};

// Followed in the journal by `text_size` bytes: unless noted above, the function's name.
struct Event {
  What what = What::attached;
  std::uint32_t text_size = 0;
  std::int32_t process = 0, thread = 0;
  std::uint64_t site = 0;
  std::int32_t status = 0;

  std::uint64_t handle = 0;  // The pointer or array that is made, freed, described or sampled.
  copy3d::Space space = copy3d::Space::device;
  std::uint64_t size = 0, pitch = 0;  // Bytes. The pitch is 0 unless the allocation is pitched.
  copy3d::Triple extent;
  copy3d::Format format;  // Of 0 bits for one that the rules do not cover, such as a compressed one.
  copy3d::Sampling sampling;

  Place src, dst;
  copy3d::Kind kind = copy3d::Kind::inferred;
  copy3d::Api units = copy3d::Api::driver;
};

static_assert(std::is_trivially_copyable_v<Event>);

}  // namespace pitchlight::trace
