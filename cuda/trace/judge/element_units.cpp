#include "cuda/trace/judge/element_units.hpp"

#include "copy3d/rules.hpp"

namespace pitchlight::trace {
namespace {

using copy3d::Bytes;
using copy3d::End;
using copy3d::detail::text;

// People give make_cudaPitchedPtr the width in elements beside the pitch in bytes. 0 if neither side shows
// that.
std::uint64_t element_by_xsize(const copy3d::Call& call) {
  for (const End end : copy3d::both_ends) {
    const copy3d::Side& side = call.side(end);
    const bool row_known = side.memory.pitch != Bytes{};
    const std::uint64_t row = (row_known ? side.memory.row() : side.pitch).value();
    // Otherwise xsize may be bytes, and the pitch padded to a round number.
    const bool is_elements = row_known || call.extent.x > side.xsize ||
                             (row % 128 != 0 && side.memory.space != copy3d::Space::device);
    if (is_elements && copy3d::detail::is_element_size(row, side.xsize)) return row / side.xsize;
  }
  return 0;
}

std::uint64_t element_size(const Transfer& transfer, MemoryMap& memory) {
  for (const End end : copy3d::both_ends) {
    const Allocation* allocation = memory.behind(transfer.place(end));
    if (allocation != nullptr && allocation->format.bits != 0) return allocation->format.size().value();
    const LinearAllocation* linear = memory.holding(transfer.place(end).pointer);
    if (linear != nullptr && linear->element_size != 0) return linear->element_size;
  }
  return element_by_xsize(transfer.call);
}

// Whether the box would lie in the very middle of the volume, or be a cube on its diagonal, if x were
// elements.
bool is_regular_in_elements(const copy3d::Call& call, End end, std::uint64_t element) {
  const copy3d::Side& side = call.side(end);
  const auto [x, y, z] = side.position;
  const Bytes row = side.memory.pitch != Bytes{} ? side.memory.row() : side.pitch;
  const bool centred =
      y > 0 && 2 * y + call.extent.y == side.ysize && Bytes{2 * x * element + call.extent.x} == row;
  const bool cube = x == y && y == z && call.extent.x == call.extent.y * element &&
                    call.extent.y == call.extent.z && call.extent.z > 1;
  return centred || (cube && Bytes{x * element + call.extent.x} <= row);
}

}  // namespace

void learn_elements(const Transfer& transfer, MemoryMap& memory) {
  const std::uint64_t by_xsize = element_by_xsize(transfer.call);
  for (const End end : transfer.ends()) {
    LinearAllocation* allocation = memory.holding(transfer.place(end).pointer);
    if (allocation == nullptr || !allocation->is_pitched()) continue;
    const ArrayAllocation* array =
        memory.array(end == End::src ? transfer.event.dst.array : transfer.event.src.array);
    if (array != nullptr) allocation->format = array->format;
    if (array == nullptr && by_xsize != 0) allocation->element_size = by_xsize;
  }
}

std::optional<copy3d::Finding> position_in_elements(const Transfer& transfer, End end, MemoryMap& memory) {
  const copy3d::Call& call = transfer.call;
  const std::uint64_t x = call.side(end).position.x;
  if (call.counts_elements() || x == 0) return std::nullopt;
  const std::uint64_t element = element_size(transfer, memory);
  if (element < 2 || call.extent.x % element != 0) return std::nullopt;
  const bool splits = x % element != 0;
  if (!splits && !is_regular_in_elements(call, end, element)) return std::nullopt;
  copy3d::Finding finding = copy3d::detail::position_in_elements(call, end, Bytes{element});
  finding.message += splits ? text(" As it is, each row starts inside an element of ", Bytes{element}, ".")
                            : text(" With elements of ", Bytes{element},
                                   ", the box would start along x as it does along y.");
  return copy3d::detail::suspected(finding);
}

std::optional<copy3d::Finding> row_length_in_bytes(const Transfer& transfer, End end) {
  const copy3d::Call& call = transfer.call;
  const copy3d::Memory& memory = call.side(end).memory;
  const Bytes length{transfer.place(end).pitch}, unit = call.x_unit();
  if (transfer.event.family != Family::batch || unit <= Bytes{1} || memory.is_array()) return std::nullopt;
  if (length != (memory.pitch != Bytes{} ? memory.pitch : call.row()) || !overruns(call, end))
    return std::nullopt;
  const std::string field = copy3d::detail::prefix(end) + ".rowLength";
  return copy3d::Finding{
      "row-length-in-bytes", field,
      text(
          field, " is ", length.value(),
          ", a pitch in bytes. When an array takes part, a batch counts it in elements, so the copy reaches ",
          reach_of(call, end), " into a buffer of ", *memory.capacity, "."),
      copy3d::detail::set_to(field, length.value() / unit.value())};
}

}  // namespace pitchlight::trace
