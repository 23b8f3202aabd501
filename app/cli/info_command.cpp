#include <fmt/format.h>
#include <glm/geometric.hpp>

#include <algorithm>

#include "app/cli/options/open_options.hpp"
#include "app/cli/options/values.hpp"
#include "io/base/json_writer.hpp"
#include "io/base/url.hpp"
#include "io/volume/summary.hpp"
#include "render/base/quantities.hpp"

namespace pitchlight::cli {
namespace {

using Json = json::Value;

struct InfoRequest {
  std::filesystem::path path;
  OpenOptions open;
  Selection selection;
  bool json = false, exact = false;
};

// The side of the patient towards which each index grows, as in "RAS".
std::string axis_letters(const VolumeInfo& info) {
  std::string letters;
  for (int axis = 0; axis < 3; ++axis) {
    const glm::dvec3 step(info.index_to_world[axis]), size = glm::abs(step);
    const int nearest = size.x >= size.y && size.x >= size.z ? 0 : (size.y >= size.z ? 1 : 2);
    letters += (step[nearest] > 0 ? "LPS" : "RAI")[nearest];
  }
  return letters;
}

Json levels_json(const VolumeSource& source) {
  Json list = Json::array();
  const auto add = [&](const VolumeSource& level, glm::dvec3 scale, glm::dvec3 offset) {
    const Size3 size = level.info().size;
    list.push_back({{"size", {size.x, size.y, size.z}},
                    {"spacing", json::list(source.info().spacing() * scale)},
                    {"scale", json::list(scale)},
                    {"offset", json::list(offset)}});
  };
  add(source, glm::dvec3(1.0), glm::dvec3(0.0));
  for (const Level& level : source.levels()) add(*level.source, level.scale, level.offset);
  return list;
}

// Empty where the file names none.
std::vector<std::string> channel_names(const VolumeInfo& info) {
  std::vector<std::string> names(info.channel_info.size());
  std::ranges::transform(info.channel_info, names.begin(), &ChannelInfo::name);
  if (std::ranges::all_of(names, &std::string::empty)) names.clear();
  return names;
}

// 0 for the finest. Reading all of a very large store would take hours, or download it.
std::size_t level_to_measure(const VolumeSource& source, const InfoRequest& request) {
  const std::uint64_t most_bytes = std::uint64_t{io::is_url(request.path) ? 1U : 16U} << 30;
  const std::vector<Level> levels = source.levels();
  const auto bytes_at = [&](std::size_t level) {
    return (level == 0 ? source : *levels[level - 1].source).info().stored_bytes();
  };
  if (request.exact || bytes_at(0) <= most_bytes) return 0;
  std::size_t level = 0;
  while (level < levels.size() && bytes_at(level) > most_bytes / 16) ++level;
  return level;
}

void print_json(const VolumeSource& source, const VolumeInfo& info, const Summary& summary,
                std::size_t measured_level) {
  const glm::dmat4& matrix = info.index_to_world;
  Json rows = Json::array();
  for (int row = 0; row < 4; ++row)
    rows.push_back({matrix[0][row], matrix[1][row], matrix[2][row], matrix[3][row]});
  const Json object{{"format", info.format},
                    {"size", {info.size.x, info.size.y, info.size.z}},
                    {"channels", info.channels},
                    {"rgb", info.rgb},
                    {"frames", info.frames},
                    {"type", name_of(info.type)},
                    {"spacing", json::list(info.spacing())},
                    {"min", summary.min},
                    {"max", summary.max},
                    {"mean", summary.mean},
                    {"centroid", summary.centroid ? json::list(*summary.centroid) : Json()},
                    {"not_finite", summary.not_finite},
                    {"spacing_unit", info.in_millimetres ? Json("mm") : Json()},
                    {"value_unit", info.value_unit.empty() ? Json() : Json(info.value_unit)},
                    {"slope", info.slope},
                    {"intercept", info.intercept},
                    {"orientation", info.patient_oriented ? Json(axis_letters(info)) : Json()},
                    {"index_to_world", rows},
                    {"levels", levels_json(source)},
                    {"measured_level", measured_level},
                    {"channel_names", channel_names(info)}};
  fmt::print("{}", json::to_text(object, json::Layout::compact));
}

void print_text(const VolumeSource& source, const VolumeInfo& info, Selection selection,
                const Summary& summary) {
  const auto line = [](std::string_view label, const std::string& text) {
    fmt::print("{:<13}{}\n", label, text);
  };
  const auto three = [](glm::dvec3 v) {
    return fmt::format("{:.6g}, {:.6g}, {:.6g}", v.x + 0.0, v.y + 0.0, v.z + 0.0);
  };
  line("Name", info.name);
  line("Format", info.format);
  line("Size",
       fmt::format("{} {} ({})", to_string(info.size), name_of(info.type), binary_size(info.stored_bytes())));
  if (info.channels > 1)
    line("Channels", fmt::format("{}{} (values are of channel {})", info.channels,
                                 info.rgb ? ", as colours" : "", selection.channel));
  if (const auto names = channel_names(info); !names.empty())
    line("Named", fmt::format("{}", fmt::join(names, ", ")));
  if (info.frames > 1)
    line("Frames", fmt::format("{} (values are of frame {})", info.frames, selection.frame));
  line("Spacing", three(info.spacing()) + (info.in_millimetres ? " mm" : " (no unit)"));
  line("Orientation", info.patient_oriented ? axis_letters(info) + ", in a world of LPS" : "not given");
  line("Origin", three(info.to_world({})));
  for (int axis = 0; axis < 3; ++axis) {
    line(fmt::format("Step in {}", "xyz"[axis]), three(info.index_to_world[axis]));
  }
  line("Values", fmt::format("{:.7g} to {:.7g}{}{}, mean {:.7g}", summary.min, summary.max,
                             info.value_unit.empty() ? "" : " ", info.value_unit, summary.mean));
  if (info.slope != 1 || info.intercept != 0) {
    line("Rescaled", fmt::format("slope {:.7g}, intercept {:.7g}", info.slope, info.intercept));
  }
  if (summary.not_finite > 0)
    line(info.padding ? "Padding" : "Not finite", grouped(summary.not_finite) + " voxels");
  if (summary.centroid) line("Centroid", three(*summary.centroid));
  if (source.chunk_size().voxels() > 1) line("Chunks", to_string(source.chunk_size()));
  std::vector<std::string> sizes;
  for (const Level& level : source.levels()) sizes.push_back(to_string(level.source->info().size));
  if (!sizes.empty()) line("Levels", fmt::format("{}, {}", to_string(info.size), fmt::join(sizes, ", ")));
  if (const auto layout = source.file_layout(selection)) {
    line("On disk", fmt::format("{} endian, offset {}, row pitch {}, slice pitch {} bytes",
                                source.byte_order() == std::endian::big ? "big" : "little", layout->offset,
                                layout->row_pitch, layout->slice_pitch));
  }
}

int run_info(const InfoRequest& request) {
  const auto source = open_or_advise(request.path, request.open);
  const std::size_t level = level_to_measure(*source, request);
  const Summary summary =
      summarise(level == 0 ? *source : *source->levels().at(level - 1).source, request.selection);
  const VolumeInfo info = source->info_at(request.selection.frame);
  print_notes(info);
  if (level > 0) {
    fmt::print(
        stderr,
        "pitchlight: The values were measured on level {}, so they are estimates. With --exact, all {} "
        "of the finest level are read.\n",
        level, binary_size(info.stored_bytes()));
  }
  if (request.json) {
    print_json(*source, info, summary, level);
  } else {
    print_text(*source, info, request.selection, summary);
  }
  return exit_done;
}

}  // namespace

Command info_command() {
  const auto request = std::make_shared<InfoRequest>();
  std::vector<Option> options{
      required(parsed("FILE", "", "A volume, a store, or a folder of slices", request->path)),
      flag("--json", "Print one JSON object", request->json),
      flag("--exact", "Measure the finest level, however large the store is", request->exact),
      parsed("--channel", "N", "The channel to measure, counted from 0", request->selection.channel,
             parse_count),
      parsed("--frame", "N", "The time step to measure, counted from 0", request->selection.frame,
             parse_count)};
  add_open_options(options, request->open);
  return {"info", "Say what a file holds", std::move(options), [request] { return run_info(*request); }};
}

}  // namespace pitchlight::cli
