#pragma once

#include "cuda/trace/judge/memory_map.hpp"

namespace pitchlight::trace {

// A copy or a fill as the rules see it, and in the words of the function that made it. A fill is a copy from
// an imagined source that fits it.
struct Transfer {
  Transfer(const Event& made, const std::string& function, MemoryMap& memory);

  bool is_flat() const { return event.shape == Shape::flat; }
  bool is_fill() const { return event.what == What::fill; }
  std::span<const copy3d::End> ends() const {
    return std::span(copy3d::both_ends).subspan(is_fill() ? 1 : 0);
  }
  const Place& place(copy3d::End end) const { return place_of(event, end); }
  copy3d::Finding renamed(copy3d::Finding finding) const;

  Event event;
  SeenCall seen;
  copy3d::Call call;
  bool arrays_known = true;
  // Once it is judged: whether CUDA took it, and whether it steps through its destination at an odd distance.
  bool accepted = false, misplaces_rows = false;

 private:
  copy3d::Memory memory_at(copy3d::End end, MemoryMap& memory);
  std::string renamed(std::string words) const;
  std::string describe(copy3d::End end) const;
  std::vector<Field> fields() const;
};

}  // namespace pitchlight::trace
