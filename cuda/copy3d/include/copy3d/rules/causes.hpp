#pragma once

#include "copy3d/rules/refusals.hpp"

// With the aim known, the cause of a failure is found by comparing the call with the right one.
namespace copy3d::detail {

inline bool works(const Call& call, const Aim& aim) {
  return !refusal_of(call) && achieves(call, aim);
}

inline Finding width_cause(const Call& call, const Call& right) {
  const Bytes element = call.src.memory.element_size;
  if (call.counts_elements() && Bytes{call.extent.x} == right.row()) return extent_in_bytes(call);
  if (!call.counts_elements() && element * call.extent.x == right.row())
    return extent_in_elements(call, right.row());
  const std::string field = fields_of(call).width;
  if (call.extent.x == 0) return empty_extent(call, set_to(field, right.extent.x));
  return {"wrong-extent", field,
          text(field, " is ", call.extent.x, ", but a row of what was meant has ", right.extent.x,
               call.counts_elements() ? " elements." : " bytes."),
          set_to(field, right.extent.x)};
}

inline Finding count_cause(const Call& call, const std::string& field, std::uint64_t given,
                           std::uint64_t right) {
  if (given == 0) return empty_extent(call, set_to(field, right));
  return {"wrong-extent", field, text(field, " is ", given, ", but what was meant has ", right, "."),
          set_to(field, right)};
}

inline Finding pitch_cause(const Call& call, End end) {
  const Side& side = call.side(end);
  const Bytes as_elements = side.memory.element_size * side.pitch.value();
  const bool in_elements = side.pitch != side.memory.row() &&
                           (as_elements == side.memory.pitch || as_elements == side.memory.row());
  return in_elements ? pitch_in_elements(call, end, side.memory.pitch) : wrong_pitch(call, end);
}

inline Finding position_cause(const Call& call, const Call& right, End end) {
  const Triple given = call.side(end).position, meant = right.side(end).position;
  const std::uint64_t element = call.side(end).memory.element_size.value();
  if (given.y == meant.y && given.z == meant.z) {
    if (call.counts_elements() && given.x == times(meant.x, element)) return position_in_bytes(call, end);
    if (!call.counts_elements() && times(given.x, element) == meant.x)
      return position_in_elements(call, end, Bytes{element});
  }
  const std::string field = prefix(end) + "Pos";
  const auto triple = [](Triple at) { return text("(", at.x, ", ", at.y, ", ", at.z, ")"); };
  return {"wrong-position", field,
          text(field, " is ", triple(given), ", but what was meant starts at ", triple(meant), " in the ",
               noun(end), "."),
          text("Set ", field, " to ", triple(meant), ".")};
}

// The right call in the units of the API that `call` was made through.
inline Call right_form_of(const Call& call, const Aim& aim) {
  Call right = right_call(call.src.memory, call.dst.memory, aim);
  if (call.api == Api::driver) {
    const Bytes unit = right.x_unit();
    for (std::uint64_t* x : {&right.extent.x, &right.src.position.x, &right.dst.position.x})
      *x = (unit * *x).value();
    right.api = Api::driver;
  }
  return right;
}

inline std::optional<Finding> aim_outside_volume(const Call& right, const Aim& aim) {
  for (const End end : both_ends) {
    const Memory& memory = right.side(end).memory;
    const Position at = end == End::src ? aim.from : aim.to;
    if (memory.is_array()) continue;  // CUDA's own check says it well.
    if (overruns(right, end) && plus(at.z, aim.size.depth) > memory.size.depth)
      return outside_allocation(right, end);
    if (fits(at, aim.size, memory.size)) continue;
    return Finding{"outside-volume", prefix(end) + "Pos",
                   text("A box of ", aim.size, " elements at ", at, " does not fit in the ", noun(end), "'s ",
                        memory.size, "."),
                   "Keep the position plus the extent within the volume."};
  }
  return std::nullopt;
}

// Each field is tried alone in the right call, so that a harmless difference is not blamed.
inline std::vector<Finding> causes(const Call& call, const Aim& aim) {
  if (call.src.memory.element_size != call.dst.memory.element_size) return {different_elements(call)};
  const Call right = right_form_of(call, aim);
  std::vector<Finding> harmful, harmless;
  const auto consider = [&](auto field, auto describe) {
    Call trial = right;
    Call given = call;
    field(trial) = field(given);
    if (trial != right) (works(trial, aim) ? harmless : harmful).push_back(describe(trial));
  };
  const Fields names = fields_of(call);
  consider([](Call& c) -> auto& { return c.extent.x; }, [&](const Call& c) { return width_cause(c, right); });
  consider([](Call& c) -> auto& { return c.extent.y; },
           [&](const Call& c) { return count_cause(c, names.height, c.extent.y, right.extent.y); });
  consider([](Call& c) -> auto& { return c.extent.z; },
           [&](const Call& c) { return count_cause(c, names.depth, c.extent.z, right.extent.z); });
  for (const End end : both_ends) {
    consider([end](Call& c) -> auto& { return c.side(end).position; },
             [&](const Call& c) { return position_cause(c, right, end); });
    if (call.side(end).memory.is_array()) continue;
    consider([end](Call& c) -> auto& { return c.side(end).pitch; },
             [&](const Call& c) { return pitch_cause(c, end); });
    consider([end](Call& c) -> auto& { return c.side(end).ysize; },
             [&](const Call& c) { return wrong_ysize(c, end); });
  }

  // What is left is wrong whatever the numbers are: the kind, the pointers, or an aim that the memory cannot
  // hold.
  Call rest = right;
  rest.kind = call.kind;
  for (const End end : both_ends) rest.side(end).named = call.side(end).named;
  if (auto outside = aim_outside_volume(rest, aim)) {
    harmful.push_back(*outside);
  } else if (const auto refusal = refusal_of(rest)) {
    harmful.push_back(refusal->finding);
  }
  return harmful.empty() ? harmless : harmful;
}

}  // namespace copy3d::detail
