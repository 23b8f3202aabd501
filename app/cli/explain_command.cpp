#include <fmt/core.h>

#include <algorithm>
#include <memory>
#include <optional>
#include <span>

#include "app/capture/saved_voxels.hpp"
#include "app/cli/command.hpp"
#include "app/cli/explain_allocations.hpp"
#include "app/cli/options/values.hpp"
#include "copy3d/rules.hpp"
#include "copy3d/type_names.hpp"
#include "io/base/json_writer.hpp"
#include "render/base/errors.hpp"

namespace pitchlight::cli {
namespace {

using copy3d::Bytes;
using copy3d::Elements;
using copy3d::End;
using copy3d::Space;

// Judging may walk every row; this is the most that a 3D array can have.
constexpr std::uint64_t most_rows = std::uint64_t{1} << 28;

struct SideOptions {
  Space space = Space::pageable;
  std::optional<copy3d::Format> type;
  std::optional<Size3> size, position, origin;
  std::optional<std::uint64_t> pitch, height, real_pitch;
};

struct Options {
  std::optional<copy3d::Format> type;
  std::optional<Size3> size, region, extent;
  std::optional<copy3d::Kind> kind;
  SideOptions src, dst;
  bool json = false;
};

copy3d::Format parse_type(std::string_view text) {
  if (const auto format = copy3d::format_named(text == "float16" ? "half" : text)) return *format;
  try {
    return format_of(io::VoxelCoding{parse_voxel_type(text)});
  } catch (const UsageError&) {
    refuse_value(text, "a type such as float, unsigned char, float4, half or uint16");
  }
}

Space parse_space(std::string_view text) {
  if (text == "host") return Space::pageable;
  if (text == "pinned") return Space::pinned;
  if (text == "device") return Space::device;
  if (text == "array") return Space::array;
  refuse_value(text, "host, pinned, device or array");
}

copy3d::Kind parse_kind(std::string_view text) {
  constexpr std::array names{"host-to-host", "host-to-device", "device-to-host", "device-to-device",
                             "default"};
  for (std::size_t i = 0; i < names.size(); ++i) {
    const auto kind = static_cast<copy3d::Kind>(i);
    if (text == names[i] || text == name_of(kind)) return kind;
  }
  refuse_value(text, "a kind such as host-to-device or cudaMemcpyDefault");
}

copy3d::Extent extent_of(Size3 size, std::string_view what) {
  if (size.voxels() == 0) throw InputError(fmt::format("The {} {} holds no voxels.", what, to_string(size)));
  if (size.y * size.z > most_rows) {
    throw InputError(fmt::format("The {} {} has more than {} rows, the most that can be judged.", what,
                                 to_string(size), most_rows));
  }
  return {Elements{size.x}, size.y, size.z};
}

copy3d::Memory memory_of(const Options& options, const SideOptions& side, std::string_view name) {
  if (side.space == Space::array && (side.pitch || side.height || side.real_pitch)) {
    throw UsageError(fmt::format(
        "An array has no pitch or height: leave out --{0}-pitch, --{0}-height and --{0}-real-pitch.", name));
  }
  const copy3d::Memory memory = copy3d::memory_of(side.space, side.type.value_or(*options.type).size(),
                                                  extent_of(side.size.value_or(*options.size), "size"),
                                                  Bytes{side.real_pitch.value_or(0)});
  if (side.real_pitch && *side.real_pitch < memory.row().value()) {
    throw InputError(fmt::format("--{}-real-pitch is {}, but a row takes {} bytes.", name, *side.real_pitch,
                                 memory.row().value()));
  }
  checked_product(memory.pitch.value(), memory.size.height * memory.size.depth);
  return memory;
}

// Where the box was meant to start. With no origin given, a region is taken to start where the call says.
copy3d::Position origin_of(const Options& options, const SideOptions& side, const copy3d::Memory& memory,
                           copy3d::Extent box) {
  if (side.origin) return {Elements{side.origin->x}, side.origin->y, side.origin->z};
  if (!options.region || !side.position) return {};
  const auto [x, y, z] = *side.position;
  const std::uint64_t element = memory.element_size.value();
  const copy3d::Position as_elements{Elements{x}, y, z}, as_bytes{Elements{x / element}, y, z};
  if (x % element != 0) return as_elements;
  if (options.src.space != Space::array && options.dst.space != Space::array) return as_bytes;
  // An x that starts outside the row as elements, and fits as bytes, was given in bytes.
  return Elements{x} >= memory.size.width && fits(as_bytes, box, memory.size) ? as_bytes : as_elements;
}

copy3d::Aim aim_of(const Options& options, const copy3d::Memory& src, const copy3d::Memory& dst) {
  const copy3d::Extent box = extent_of(options.region.value_or(*options.size), "region");
  return {box, origin_of(options, options.src, src, box), origin_of(options, options.dst, dst, box)};
}

copy3d::Judgement judge(const Options& options, const copy3d::Memory& src, const copy3d::Memory& dst) {
  const copy3d::Aim aim = aim_of(options, src, dst);
  copy3d::Call call = right_call(src, dst, aim);
  if (const auto& extent = options.extent) call.extent = {extent->x, extent->y, extent->z};
  call.kind = options.kind.value_or(call.kind);
  for (const End end : copy3d::both_ends) {
    const SideOptions& given = end == End::src ? options.src : options.dst;
    copy3d::Side& side = call.side(end);
    side.pitch = Bytes{given.pitch.value_or(side.pitch.value())};
    side.ysize = given.height.value_or(side.ysize);
    const Size3 at = given.position.value_or(Size3{});
    side.position = {at.x, at.y, at.z};
    if (!side.memory.is_array()) continue;
    // An element of 64 bits is stored as two channels of 32.
    copy3d::Format format = given.type.value_or(*options.type);
    if (format.bits == 64) format = {format.number, 32, 2 * format.channels};
    if (auto array = copy3d::judge_array(format, side.memory.size); array.verdict != copy3d::Verdict::ok)
      return array;
  }
  return copy3d::judge(call, aim);
}

// The call judged for one way in which its two sides may have been allocated.
struct Reading {
  Allocation src, dst;
  copy3d::Judgement judgement;
};

std::vector<Allocation> allocations_of(const Options& options, const SideOptions& side,
                                       std::string_view name) {
  return likely_allocations(memory_of(options, side, name),
                            {side.real_pitch.has_value(), side.size.has_value(), side.pitch, side.height});
}

// The likeliest first, and then those that come out differently.
std::vector<Reading> readings_of(const Options& options) {
  const std::vector<Allocation> sources = allocations_of(options, options.src, "src"),
                                destinations = allocations_of(options, options.dst, "dst");
  const auto read = [&](const Allocation& src, const Allocation& dst) {
    return Reading{src, dst, judge(options, src.memory, dst.memory)};
  };
  const auto expected = [](const std::vector<Allocation>& all) {
    const auto found = std::ranges::find_if(all, &Allocation::expected);
    return found == all.end() ? all.front() : *found;
  };
  Reading likeliest = read(sources.front(), destinations.front());
  if (likeliest.judgement.verdict != copy3d::Verdict::ok)
    likeliest = read(expected(sources), expected(destinations));

  std::vector<Reading> readings{likeliest};
  // Changing both sides is worth telling only for a verdict that changing one does not give.
  for (const int changes : {1, 2}) {
    for (const Allocation& src : sources) {
      for (const Allocation& dst : destinations) {
        if (int{src.memory != likeliest.src.memory} + int{dst.memory != likeliest.dst.memory} != changes)
          continue;
        const Reading other = read(src, dst);
        const auto tells_it = [&](const Reading& told) {
          return told.judgement.verdict == other.judgement.verdict &&
                 (changes == 2 || told.judgement.findings == other.judgement.findings);
        };
        if (std::ranges::none_of(readings, tells_it)) readings.push_back(other);
      }
    }
  }
  return readings;
}

std::vector<std::string> assumptions_of(const Options& options, const Reading& reading) {
  const copy3d::Aim aim = aim_of(options, reading.src.memory, reading.dst.memory);
  return {
      "The source " + reading.src.description + ".", "The destination " + reading.dst.description + ".",
      copy3d::detail::text("You meant to copy ", aim.size, " elements from ", aim.from, " to ", aim.to, "."),
      "Each pointer is the start of its allocation.",
      "Positions that you left out are 0, and the other fields that you left out are right."};
}

std::string condition_of(const Reading& other, const Reading& likeliest) {
  std::string condition;
  if (other.src.memory != likeliest.src.memory) condition = "the source " + other.src.description;
  if (other.dst.memory != likeliest.dst.memory)
    condition += (condition.empty() ? "the destination " : ", and the destination ") + other.dst.description;
  return condition;
}

json::Value to_json(const Options& options, const Reading& reading) {
  auto findings = json::Value::array();
  for (const copy3d::Finding& finding : reading.judgement.findings) {
    findings.push_back({{"rule", finding.rule},
                        {"field", finding.field},
                        {"message", finding.message},
                        {"fix", finding.fix}});
  }
  return {{"verdict", name_of(reading.judgement.verdict)},
          {"status", name_of(reading.judgement.status)},
          {"findings", findings},
          {"assumptions", assumptions_of(options, reading)}};
}

void print_json(const Options& options, const std::vector<Reading>& readings) {
  const auto reading_json = [&](const Reading& reading) { return to_json(options, reading); };
  json::Value out = reading_json(readings.front());
  out["alternatives"] = json::list_of(std::span(readings).subspan(1), reading_json);
  fmt::print("{}", json::to_text(out));
}

void print_judgement(const copy3d::Judgement& judgement) {
  switch (judgement.verdict) {
    case copy3d::Verdict::ok:
      fmt::print("ok: the call copies what was meant.\n");
      break;
    case copy3d::Verdict::refused:
      fmt::print("refused: CUDA returns {}.\n", name_of(judgement.status));
      break;
    case copy3d::Verdict::silently_wrong:
      fmt::print("silently-wrong: CUDA returns cudaSuccess, but does not copy what was meant.\n");
  }
  for (const copy3d::Finding& finding : judgement.findings) {
    fmt::print("\n[{}] {}\nFix: {}\n", finding.rule, finding.message, finding.fix);
  }
}

void print_text(const Options& options, const std::vector<Reading>& readings) {
  print_judgement(readings.front().judgement);
  fmt::print("\nThis assumes:\n");
  for (const std::string& assumption : assumptions_of(options, readings.front()))
    fmt::print("- {}\n", assumption);
  if (readings.size() == 1) return;
  fmt::print(
      "\nThe answer depends on how the memory was allocated. Say how with --src-real-pitch and --src-size, "
      "or their --dst- twins.\n");
  for (std::size_t i = 1; i < readings.size(); ++i) {
    fmt::print("\nIf instead {}:\n", condition_of(readings[i], readings.front()));
    print_judgement(readings[i].judgement);
  }
}

void add_side_options(std::vector<Option>& list, const std::string& prefix, SideOptions& side) {
  const std::string name = "--" + prefix;
  list.insert(
      list.end(),
      {parsed(name + "-pitch", "BYTES", "The call's " + prefix + "Ptr.pitch; the right one if left out",
              side.pitch, parse_count),
       parsed(name + "-height", "ROWS", "The call's " + prefix + "Ptr.ysize; the right one if left out",
              side.height, parse_count),
       parsed(name + "-pos", "X,Y,Z", "The call's " + prefix + "Pos; 0,0,0 if left out", side.position,
              parse_size),
       parsed(name + "-real-pitch", "BYTES", "The allocation's pitch; each likely one is judged if left out",
              side.real_pitch, parse_count),
       parsed(name + "-origin", "X,Y,Z", "The voxel at which the region was meant to start", side.origin,
              parse_size),
       parsed(name + "-size", "XxYxZ", "This side's size, if it is not --size", side.size, parse_size),
       parsed(name + "-type", "TYPE", "This side's type, if it is not --type", side.type, parse_type)});
}

}  // namespace

Command explain_command() {
  const auto options = std::make_shared<Options>();
  std::vector<Option> list{
      required(parsed("--type", "TYPE",
                      "The voxels' type, such as float, unsigned char, float4, half or uint16", options->type,
                      parse_type)),
      required(parsed("--size", "XxYxZ", "The volume's size in voxels", options->size, parse_size)),
      required(parsed("--from", "PLACE", "host, pinned, device or array", options->src.space, parse_space)),
      required(parsed("--to", "PLACE", "host, pinned, device or array", options->dst.space, parse_space)),
      parsed("--region", "XxYxZ", "The box of voxels that was meant; the whole volume if left out",
             options->region, parse_size),
      parsed("--extent", "W,H,D", "The call's extent; the right one if left out", options->extent,
             parse_size),
      parsed("--kind", "KIND", "The call's kind, such as host-to-device; the right one if left out",
             options->kind, parse_kind)};
  add_side_options(list, "src", options->src);
  add_side_options(list, "dst", options->dst);
  list.push_back(flag("--json", "Print one JSON object", options->json));
  return {"explain", "Judge one cudaMemcpy3D from its numbers, with no GPU", std::move(list),
          [options] {
            const std::vector<Reading> readings = readings_of(*options);
            (options->json ? print_json : print_text)(*options, readings);
            return readings.front().judgement.verdict == copy3d::Verdict::ok ? exit_done : exit_finding;
          },
          "pitchlight explain --type float --size 60x50x40 --from host --to array --extent 240,50,40"};
}

}  // namespace pitchlight::cli
