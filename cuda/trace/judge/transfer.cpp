#include "cuda/trace/judge/transfer.hpp"

#include "copy3d/rules.hpp"

namespace pitchlight::trace {
namespace {

using copy3d::Bytes;
using copy3d::End;
using copy3d::Space;
using copy3d::detail::text;

using Renamings = std::initializer_list<std::pair<std::string_view, std::string_view>>;

void rename(std::string& words, Renamings names) {
  for (const auto& [from, to] : names) {
    for (std::size_t at = 0; (at = words.find(from, at)) != std::string::npos; at += to.size())
      words.replace(at, from.size(), to);
  }
}

}  // namespace

Transfer::Transfer(const Event& made, const std::string& function, MemoryMap& memory)
    : event(made), seen{made.site, function} {
  call = call_of(event, memory_at(End::src, memory), memory_at(End::dst, memory));
  if (is_fill())
    call.src = {{.space = Space::device}, std::max(call.row(), call.dst.memory.row()), call.extent.y};
  seen.fields = fields();
}

copy3d::Memory Transfer::memory_at(End end, MemoryMap& memory) {
  const Place& at = place(end);
  if (const Allocation* allocation = memory.behind(at)) {
    copy3d::Memory found = allocation->memory;
    if (at.array == 0) found.capacity = memory.capacity_from(at.pointer);
    return found;
  }
  arrays_known = arrays_known && at.array == 0;
  if (at.array != 0) return {.space = Space::array};
  if (at.heap_bytes != 0) return {.capacity = Bytes{at.heap_bytes}};
  // Such as a mapped graphics buffer, or a __device__ variable.
  const bool on_device =
      copy3d::detail::says_device(event.kind, end) || is_fill() || event.family == Family::peer;
  return {.space = on_device ? Space::device : Space::pageable};
}

// The rules speak of the fields of cudaMemcpy3D and cuMemcpy3D. Other functions have their own names.
std::string Transfer::renamed(std::string words) const {
  if (is_fill()) {
    rename(words, {{"When no array takes part", "Here"},
                   {"are copied", "are set"},
                   {"This copies", "This sets"},
                   {"CUDA copies", "CUDA sets"},
                   {"he copy", "he fill"},
                   {"cudaMemcpy2D or cudaMemcpy3D", "cudaMemset2D or cudaMemset3D"},
                   {"dstPtr", "pitchedDevPtr"},
                   {"dstPitch", "pitch"}});
  }
  if (event.family == Family::batch) {
    rename(words,
           {{"Ptr.pitch", ".rowLength * elementSize"}, {"Ptr.ysize", ".layerHeight"}, {"Pos.", ".offset."}});
  }
  if (event.units == copy3d::Api::driver && (is_flat() || is_fill() || seen.function.starts_with("cuda"))) {
    rename(words, {{"WidthInBytes", is_flat() ? "count" : "width"},
                   {"Height", "height"},
                   {"srcPitch", "spitch"},
                   {"dstPitch", "dpitch"},
                   {"srcXInBytes", "wOffset"},
                   {"dstXInBytes", "wOffset"},
                   {"srcY", "hOffset"},
                   {"dstY", "hOffset"}});
  }
  return words;
}

copy3d::Finding Transfer::renamed(copy3d::Finding finding) const {
  for (std::string* words : {&finding.field, &finding.message, &finding.fix}) *words = renamed(*words);
  return finding;
}

std::string Transfer::describe(End end) const {
  const copy3d::Memory& memory = call.side(end).memory;
  if (memory.is_array())
    return arrays_known ? text("array of ", memory.size, " elements of ", memory.element_size) : "array";
  if (!memory.capacity)
    return memory.space == Space::device ? "memory that was not seen allocated"
                                         : "host memory of unknown size";
  if (memory.space == Space::pageable) return text("host, at most ", *memory.capacity);
  return text(memory.space == Space::pinned ? "pinned, " : "device, ", *memory.capacity,
              memory.pitch == Bytes{}
                  ? ""
                  : text(", rows of ", memory.row(), " at a pitch of ", memory.pitch.value()));
}

std::vector<Field> Transfer::fields() const {
  std::vector<Field> fields;
  const auto add = [&](const std::string& name, const auto& value) {
    // A record cannot hold a name twice, and a copy between two arrays has two of each offset.
    const std::string own = renamed(name);
    fields.push_back({std::ranges::count(fields, own, &Field::name) == 0 ? own : own + "Dst", text(value)});
  };
  const bool three_d = event.shape == Shape::volume;
  for (const End end : ends()) {
    const copy3d::Side& side = call.side(end);
    const auto names = copy3d::detail::fields_of(call, end);
    add(copy3d::detail::noun(end), describe(end));
    if (!is_flat() && !side.memory.is_array()) add(names.pitch, side.pitch);
    if (three_d && !side.memory.is_array()) add(names.ysize, side.ysize);
    if (side.position.x != 0) add(names.x, side.position.x);
    if (side.position.y != 0) add(names.y, side.position.y);
    if (side.position.z != 0) add(names.z, side.position.z);
  }
  const auto names = copy3d::detail::fields_of(call);
  add(names.width,
      call.counts_elements() ? text(copy3d::Elements{call.extent.x}) : text(Bytes{call.extent.x}));
  if (!is_flat()) add(names.height, call.extent.y);
  if (three_d) add(names.depth, call.extent.z);
  const bool has_kind = !is_fill() && (event.family == Family::plain || event.family == Family::symbol);
  if (has_kind && seen.function.starts_with("cuda")) add("kind", name_of(call.kind));
  return fields;
}

}  // namespace pitchlight::trace
