#pragma once

#include "copy3d/rules/wording.hpp"

// The checks that CUDA makes, in the order in which it makes them: the order decides the error code.
namespace copy3d {

struct Refusal {
  Status status = Status::invalid_value;
  Finding finding;  // The check that failed, which need not be the mistake that was made.
};

namespace detail {

inline Finding pitch_too_small(const Call& call, End end) {
  const Side& side = call.side(end);
  const Fields names = fields_of(call, end);
  const Bytes start = call.x_unit() * side.position.x;
  return {"pitch-too-small", names.pitch,
          text(names.pitch, " is ", side.pitch.value(), ", but each row of the copy takes ", call.row(),
               start == Bytes{} ? "" : text(" and starts ", start, " in"), "."),
          text("Give the distance between rows in bytes, or reduce ", names.width, " or ", names.x, ".")};
}

inline Finding ysize_too_small(const Call& call, End end) {
  const Side& side = call.side(end);
  const Fields names = fields_of(call, end);
  return {"ysize-too-small", names.ysize,
          text(names.ysize, " is ", side.ysize, ", but the copy needs ", plus(side.position.y, call.extent.y),
               " rows in each slice."),
          text("Give the rows in a slice of the whole allocation, or reduce ", names.height, " or ", names.y,
               ".")};
}

inline Finding wrong_kind(const Call& call, End end) {
  return {"wrong-kind", "kind",
          text("kind is ", name_of(call.kind), ", but the ", noun(end), " is ",
               call.side(end).memory.is_array() ? "an array" : "pageable host memory", "."),
          text("Set kind to ", name_of(kind_between(call.src.memory.space, call.dst.memory.space)),
               ", or to cudaMemcpyDefault.")};
}

constexpr bool says_device(Kind kind, End end) {
  return kind == Kind::device_to_device ||
         kind == (end == End::src ? Kind::device_to_host : Kind::host_to_device);
}

inline std::optional<Refusal> runtime_refusal(const Call& call, End end) {
  const Side& side = call.side(end);
  if (side.named != Named::one) {
    const std::string array = prefix(end) + "Array", pointer = prefix(end) + "Ptr.ptr";
    const bool both = side.named == Named::both;
    return Refusal{Status::invalid_value,
                   {both ? "array-and-pointer" : "no-array-or-pointer", array,
                    text(array, " and ", pointer, " are both ", both ? "set." : "null."),
                    "Start from cudaMemcpy3DParms p = {} and set exactly one of them."}};
  }
  if (side.memory.is_array()) {
    // A destination array is taken whatever the kind says; a source array is not.
    if (end == End::dst || call.kind == Kind::inferred || says_device(call.kind, end)) return std::nullopt;
    return Refusal{Status::invalid_value, wrong_kind(call, end)};
  }
  // The runtime compares the pitch with the bare width, whatever its unit. The driver looks again, in bytes.
  if ((call.extent.y > 1 || call.extent.z > 1) && call.extent.x > side.pitch.value()) {
    return Refusal{Status::invalid_pitch_value, pitch_too_small(call, end)};
  }
  if (call.extent.z > 1 && call.extent.y > side.ysize) {
    return Refusal{Status::invalid_pitch_value, ysize_too_small(call, end)};
  }
  return std::nullopt;
}

inline std::optional<Finding> outside_array(const Call& call, End end) {
  const Side& side = call.side(end);
  const Fields names = fields_of(call, end);
  const auto past = [&](const std::string& at, std::uint64_t start, const std::string& size,
                        std::uint64_t count, std::uint64_t limit,
                        const char* unit) -> std::optional<Finding> {
    if (plus(start, count) <= limit) return std::nullopt;
    return Finding{"outside-array", count > limit ? size : at,
                   text(at, " + ", size, " is ", start, " + ", count, ", but the ", noun(end), " array has ",
                        limit, unit),
                   text("Keep ", at, " + ", size, " at or below ", limit, ".")};
  };
  const Extent size = side.memory.size;
  auto found = call.counts_elements() ? past(names.x, side.position.x, names.width, call.extent.x,
                                             size.width.value(), " elements a row.")
                                      : past(names.x, side.position.x, names.width, call.extent.x,
                                             side.memory.row().value(), " bytes a row.");
  if (!found) found = past(names.y, side.position.y, names.height, call.extent.y, size.height, " rows.");
  if (!found) found = past(names.z, side.position.z, names.depth, call.extent.z, size.depth, " slices.");
  return found;
}

inline std::optional<Finding> driver_refusal(const Call& call, End end) {
  const Side& side = call.side(end);
  if (side.memory.is_array()) return outside_array(call, end);
  const bool pageable = side.memory.space == Space::pageable;
  if (pageable && says_device(call.kind, end)) return wrong_kind(call, end);
  if (side.pitch != Bytes{} && side.pitch < call.x_unit() * side.position.x + call.row()) {
    return pitch_too_small(call, end);
  }
  if (side.ysize != 0 && side.ysize < plus(side.position.y, call.extent.y)) return ysize_too_small(call, end);
  if (!pageable && overruns(call, end)) return outside_allocation(call, end);
  return std::nullopt;
}

inline Finding different_elements(const Call& call) {
  return {"element-size", "format",
          text("The source's elements take ", call.src.memory.element_size, " and the destination's ",
               call.dst.memory.element_size, ". A copy moves bytes and converts nothing."),
          "Give both sides the same type, or convert the data first."};
}

}  // namespace detail

// Why CUDA refuses the call, if it does.
inline std::optional<Refusal> refusal_of(const Call& call) {
  if (call.empty()) return std::nullopt;
  if (call.api == Api::runtime) {
    for (const End end : both_ends) {
      if (auto refusal = detail::runtime_refusal(call, end)) return refusal;
    }
    const Memory &src = call.src.memory, &dst = call.dst.memory;
    if (src.is_array() && dst.is_array() && src.element_size != dst.element_size) {
      return Refusal{Status::invalid_value, detail::different_elements(call)};
    }
  }
  for (const End end : both_ends) {
    if (auto finding = detail::driver_refusal(call, end)) return Refusal{Status::invalid_value, *finding};
  }
  return std::nullopt;
}

}  // namespace copy3d
