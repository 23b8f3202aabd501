#include "cuda/trace/judge/resources.hpp"

#include "copy3d/text.hpp"

namespace pitchlight::trace {
namespace {

using copy3d::AddressMode;
using copy3d::Bytes;
using copy3d::detail::text;

constexpr std::array mode_names{"wrap", "clamp", "mirror", "border"};

const char* name_of(AddressMode mode) {
  return mode_names.at(static_cast<std::size_t>(mode) % mode_names.size());
}

// An axis one element long reads the same whether it wraps or clamps, and layers have no address mode.
std::size_t axes_of(const ArrayAllocation& array) {
  return array.memory.size.depth > 1 && !array.layered ? 3 : array.memory.size.height > 1 ? 2 : 1;
}

// Wrap is the value of a zeroed descriptor, so the last axes that have it may never have been set.
std::vector<copy3d::Finding> judge_addressing(copy3d::Sampling sampling, std::size_t axes) {
  std::size_t set = axes;
  while (set > 0 && sampling.address.at(set - 1) == AddressMode::wrap) --set;
  const AddressMode others = sampling.address.front();
  // Without normalised coordinates CUDA clamps where it is told to wrap or mirror.
  const bool differs = sampling.normalized_coordinates || others == AddressMode::border;
  if (axes == 3 && set > 0 && set < axes && others == sampling.address.at(set - 1) && differs) {
    const std::string field = text("addressMode[", set, "]");
    return {{"address-mode-left-out", field,
             text("addressMode[0] is ", name_of(others), ", but ", field,
                  " is wrap, the value of a zeroed descriptor. Reads past that edge ",
                  sampling.normalized_coordinates ? "come from the far side of the volume." : "are clamped."),
             "Set all three address modes. If that axis is meant to repeat, the texture is right.", false}};
  }
  sampling.linear = sampling.normalized_read = false;
  return judge_texture({}, sampling, set).findings;
}

}  // namespace

SeenCall allocate(const Event& event, const std::string& function, MemoryMap& memory, Ledger& ledger) {
  ++ledger.record().totals.allocations;
  SeenCall call{event.site, function, {{"size", text(Bytes{event.size})}}, result_name(function, 0)};
  const LinearAllocation allocation{{linear_memory(event)}, event.handle, event.mapped};
  if (allocation.is_pitched()) {
    call.fields.insert(call.fields.end(), {{"width", text(allocation.memory.row())},
                                           {"height", text(event.extent.y)},
                                           {"depth", text(event.extent.z)},
                                           {"pitch", text(allocation.memory.pitch)}});
  }
  ledger.list(call);
  memory.add(allocation, ledger);
  return call;
}

SeenCall allocate_array(const Event& event, const std::string& function, MemoryMap& memory, Ledger& ledger) {
  ++ledger.record().totals.allocations;
  SeenCall call{event.site,
                function,
                {{"format", describe(event.format)},
                 {"extent", text(event.extent.x, "x", event.extent.y, "x", event.extent.z, " elements")}},
                result_name(function, event.status)};
  if (event.layered) call.fields.push_back({"flags", "layered"});
  ledger.list(call);
  ArrayAllocation array = array_of(event.format, event.extent, event.layered);
  if (event.status == 0) {
    array.made_by = call;
    memory.arrays[event.handle] = array;
    if (event.format.bits == 0) ledger.count_unjudged(function);
    return call;
  }
  // Running out of memory is no mistake, and other kinds of array have other limits.
  const auto status = static_cast<copy3d::Status>(event.status);
  if (status != copy3d::Status::invalid_value && status != copy3d::Status::invalid_channel_descriptor)
    return call;
  const copy3d::Judgement judgement = judge_array(
      event.format,
      event.extent.z == 0 || event.layered ? copy3d::Extent{copy3d::Elements{1}, 1, 1} : array.memory.size);
  ledger.report(call, judgement.findings.empty()
                          ? copy3d::Finding{"failed-call", "", "The array was refused.",
                                            "Compare its extent and flags with the device's limits."}
                          : judgement.findings.front());
  return call;
}

SeenCall create_texture(const Event& event, const std::string& function, MemoryMap& memory, Ledger& ledger) {
  ++ledger.record().totals.textures;
  SeenCall call{event.site, function, {}, result_name(function, event.status)};
  std::vector<copy3d::Finding> findings;
  if (const ArrayAllocation* array = memory.array(event.parent)) {
    copy3d::Sampling sampling = event.sampling;
    // The driver normalises whatever it can unless told not to, and refuses nothing on that account.
    const bool can_normalize = array->format.number != copy3d::Number::floating && array->format.bits <= 16;
    if (!function.starts_with("cuda")) sampling.normalized_read = sampling.normalized_read && can_normalize;
    call.fields = {{"array", text(array->memory.size, " of ", describe(array->format))},
                   {"filterMode", sampling.linear ? "linear" : "point"},
                   {"readMode", sampling.normalized_read ? "normalized float" : "element type"},
                   {"normalizedCoords", sampling.normalized_coordinates ? "1" : "0"}};
    for (std::size_t axis = 0; axis < axes_of(*array); ++axis)
      call.fields.push_back({text("addressMode[", axis, "]"), name_of(sampling.address.at(axis))});
    findings = event.status == 0 ? judge_addressing(sampling, axes_of(*array))
                                 : judge_texture(array->format, sampling, 0).findings;
  } else if (event.status == 0) {
    ledger.count_unjudged(function);
  }
  if (event.status != 0 && findings.empty()) {
    findings.push_back({"failed-call", "", "The texture was refused with " + call.result + ".",
                        "Zero both descriptors before filling them, and see that the resource exists."});
  }
  ledger.list(call);
  for (const copy3d::Finding& finding : findings) ledger.report(call, finding);
  if (event.status != 0) return call;
  memory.textures[event.handle] = event.parent;
  for (auto& [handle, array] : memory.arrays) {
    if (event.parent != 0 && (handle == event.parent || array.parent == event.parent))
      array.filter = std::max(array.filter, event.sampling.linear ? Filter::linear : Filter::point);
  }
  return call;
}

void learn_of_array(const Event& event, MemoryMap& memory) {
  const ArrayAllocation* known = memory.array(event.handle);
  ArrayAllocation* parent = memory.array(event.parent);
  if (event.what == What::describe_array) {
    if (known != nullptr &&
        (known->made_by || (known->extent == event.extent && known->format == event.format)))
      return;
    ArrayAllocation& array = memory.arrays[event.handle] =
        array_of(event.format, event.extent, event.layered);
    array.coverage.lose_track();
    array.written_unseen = true;
  } else if (parent != nullptr && event.what == What::surface) {
    memory.surfaces[event.handle] = event.parent;
    parent->coverage.lose_track();
  } else if (parent != nullptr && (known == nullptr || known->parent != event.parent)) {
    const auto halved = [&](std::uint64_t length) {
      return length == 0 ? 0
                         : std::max<std::uint64_t>(length >> std::min<std::uint64_t>(event.serial, 63), 1);
    };
    const auto [width, height, depth] = parent->extent;
    ArrayAllocation level =
        array_of(parent->format, {halved(width), halved(height), parent->layered ? depth : halved(depth)},
                 parent->layered);
    level.parent = event.parent;
    level.made_by = parent->made_by;
    level.filter = parent->filter;
    parent->coverage.lose_track();  // It is written only through its levels.
    memory.arrays[event.handle] = level;
  }
}

}  // namespace pitchlight::trace
