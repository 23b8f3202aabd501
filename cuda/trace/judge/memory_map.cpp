#include "cuda/trace/judge/memory_map.hpp"

#include "copy3d/text.hpp"

namespace pitchlight::trace {
namespace {

void retire(const LinearAllocation& allocation, Ledger& ledger) {
  ledger.report(allocation.odd_write);
  ledger.report(allocation.narrow_fill);
  if (allocation.real_pitch_used) ledger.report(allocation.launch_without_pitch);
}

// Only at the end is it known that nothing else was going to fill the rest of the array.
void retire(const ArrayAllocation& array, Ledger& ledger) {
  if (!array.made_by) return;
  const auto too_wide = array.coverage.width_in_bytes(), gap = array.coverage.gap();
  if (too_wide) {
    ledger.report(*array.made_by, *too_wide);
  } else if (gap && array.last_copy && array.filter != Filter::no_texture) {
    ledger.report(*array.last_copy, *gap);
  } else {
    ledger.report(array.gap_at_launch);
  }
}

}  // namespace

void MemoryMap::add(const LinearAllocation& allocation, Ledger& ledger) {
  // What lay here before went unseen, such as with its context.
  if (const LinearAllocation* stale = holding(allocation.start)) release(stale->start, 0, ledger);
  release(allocation.start, allocation.memory.capacity->value(), ledger);
  linear[allocation.start] = allocation;
}

void MemoryMap::release(std::uint64_t start, std::uint64_t size, Ledger& ledger) {
  for (auto entry = linear.lower_bound(start);
       entry != linear.end() && (entry->first == start || entry->first - start < size);) {
    retire(entry->second, ledger);
    entry = linear.erase(entry);
  }
}

void MemoryMap::release_array(std::uint64_t handle, Ledger& ledger) {
  if (handle == 0) return;
  std::erase_if(arrays, [&](const auto& entry) {
    const bool goes = entry.first == handle || entry.second.parent == handle;
    if (goes) retire(entry.second, ledger);
    return goes;
  });
  for (auto* views : {&textures, &surfaces})
    std::erase_if(*views, [&](const auto& view) { return view.second == handle; });
}

void MemoryMap::release_all(Ledger& ledger) {
  for (const auto& entry : linear) retire(entry.second, ledger);
  for (const auto& entry : arrays) retire(entry.second, ledger);
  *this = {};
}

ArrayAllocation* MemoryMap::array(std::uint64_t handle) {
  const auto found = arrays.find(handle);
  return found == arrays.end() || found->second.format.bits == 0 ? nullptr : &found->second;
}

Allocation* MemoryMap::behind(const Place& place) {
  if (place.array != 0) return array(place.array);
  return holding(place.pointer);
}

copy3d::Bytes MemoryMap::capacity_from(std::uint64_t pointer) {
  std::uint64_t end = pointer;
  const bool mapped = holding(pointer)->mapped;
  for (const LinearAllocation* next = holding(pointer); next != nullptr && next->mapped == mapped;
       next = mapped ? holding(end) : nullptr)
    end = next->start + next->memory.capacity->value();
  return copy3d::Bytes{end - pointer};
}

ArrayAllocation array_of(copy3d::Format format, copy3d::Triple extent, bool layered) {
  const copy3d::Memory memory = array_memory(format, extent);
  ArrayAllocation array{{memory, format}, extent, layered};
  array.coverage = Coverage(memory);
  return array;
}

std::string describe(copy3d::Format format) {
  constexpr std::array kinds{"int", "uint", "float"};
  if (format.bits == 0) return "other";
  return copy3d::detail::text(format.channels, " x ", kinds.at(static_cast<std::size_t>(format.number)),
                              format.bits);
}

void ProcessState::add_writer(Allocation& allocation, const Writer& writer) {
  allocation.writers.add(writer, order);
  if (allocation.memory.space != copy3d::Space::pinned) return;
  std::erase_if(pinned_reads,
                [&](const auto& read) { return memory.holding(read.second.allocation) == &allocation; });
}

}  // namespace pitchlight::trace
