#include "cuda/trace/capture.hpp"

#include "cuda/trace/stored_json.hpp"
#include "render/base/region.hpp"

namespace pitchlight::trace {
namespace {

constexpr std::string_view format_name = "pitchlight-capture";
constexpr std::array<std::string_view, 3> number_names{"int", "uint", "float"},
    filter_names{"none", "point", "linear"};
constexpr std::array<std::string_view, 7> omission_names{
    "none", "not-chosen", "over-limit", "recorded-in-graph", "stream-busy", "unreadable", "unwritable"};
constexpr std::uint64_t largest_address = std::uint64_t{1} << 48;

void require(bool holds, const char* complaint) {
  if (!holds) throw InputError(complaint);
}

template <class Enumeration>
Enumeration named(const Json& name, std::span<const std::string_view> names) {
  const auto found = std::ranges::find(names, name.get<std::string>());
  require(found != names.end(), "it holds an unknown word.");
  return static_cast<Enumeration>(found - names.begin());
}

Json json_of(const Rows& rows) {
  return {rows.size.x, rows.size.y, rows.size.z, rows.start, rows.row_step, rows.slice_step};
}

Json json_of(const Saved& saved) {
  Json runs = Json::array();
  for (const Run& run : saved) runs.push_back({run.offset, run.size});
  return runs;
}

Json json_of(const Write& write) {
  return {{"volume", write.volume},
          {"number", write.number},
          {"written", json_of(write.written)},
          {"meant", json_of(write.meant)},
          {"written_unseen", write.written_unseen},
          {"before", json_of(write.before)},
          {"after", json_of(write.after)},
          {"source", json_of(write.source)},
          {"source_rows", json_of(write.source_rows)},
          {"from_host", write.from_host},
          {"source_capacity", write.source_capacity},
          {"left_out", omission_names.at(static_cast<std::size_t>(write.omission))}};
}

Rows parse_rows(const Json& parent, const char* key) {
  const auto at = [&](std::size_t i) { return as_whole(parent.at(key).at(i), key); };
  const Rows rows{{at(0), at(1), at(2)}, at(3), at(4), at(5)};
  if (rows.bytes() == 0) return {};
  require(rows.end() < largest_address && (rows.size.y == 1 || rows.row_step >= rows.size.x) &&
              (rows.size.z == 1 || rows.slice_step >= rows.at(rows.size.y - 1, 0) + rows.size.x - rows.start),
          "it holds rows that overlap, or are too long.");
  return rows;
}

Saved parse_saved(const Json& parent, const char* key, std::uint64_t file_bytes) {
  Saved saved;
  for (const Json& run : parent.at(key)) {
    saved.push_back({as_whole(run.at(0), key), as_whole(run.at(1), key)});
    require(checked_sum(saved.back().offset, saved.back().size) <= file_bytes,
            "its file of voxels is too short.");
  }
  return saved;
}

CapturedVolume parse_volume(const Json& json) {
  const CapturedVolume volume{
      json.at("name"),
      json.at("is_array"),
      {named<copy3d::Number>(json.at("number"), number_names), whole(json, "bits"), whole(json, "channels")},
      parse_rows(json, "rows"),
      named<Filter>(json.at("filter"), filter_names)};
  const auto [number, bits, channels] = volume.format;
  const bool known_bits =
      bits == 16 || bits == 32 || bits == 64 || (bits == 8 && number != copy3d::Number::floating);
  require(bits == 0 || (known_bits && channels >= 1 && channels <= 4 &&
                        volume.rows.size.x % volume.format.size().value() == 0),
          "a volume's rows are no whole number of its elements.");
  require(volume.rows.bytes() > 0 && volume.rows.start == 0 && volume.rows.row_step >= volume.rows.size.x &&
              volume.rows.slice_step == checked_product(volume.rows.row_step, volume.rows.size.y),
          "a volume's rows do not fit its size.");
  return volume;
}

Write parse_write(const Json& json, const std::vector<CapturedVolume>& volumes, std::uint64_t file_bytes) {
  const Write write{whole(json, "volume"),
                    whole(json, "number"),
                    parse_rows(json, "written"),
                    parse_rows(json, "meant"),
                    json.at("written_unseen"),
                    parse_saved(json, "before", file_bytes),
                    parse_saved(json, "after", file_bytes),
                    parse_saved(json, "source", file_bytes),
                    parse_rows(json, "source_rows"),
                    json.at("from_host"),
                    whole(json, "source_capacity"),
                    named<Omission>(json.at("left_out"), omission_names)};
  require(write.volume < volumes.size(), "a step names a volume that it does not hold.");
  for (const Saved* saved : {&write.before, &write.after})
    require(saved->empty() || size_of(*saved) == volumes[write.volume].rows.bytes(),
            "a step's voxels do not fill its volume.");
  require(write.source.empty() || (write.source_rows.size == write.meant.size && write.meant.bytes() > 0 &&
                                   write.source_rows.end() <= size_of(write.source)),
          "a step's source does not fit its copy.");
  return write;
}

}  // namespace

std::string timeline_to_json(const Capture& capture) {
  Json volumes = Json::array(), steps = Json::array();
  for (const CapturedVolume& volume : capture.volumes) {
    volumes.push_back({{"name", volume.name},
                       {"is_array", volume.is_array},
                       {"number", number_names.at(static_cast<std::size_t>(volume.format.number))},
                       {"bits", volume.format.bits},
                       {"channels", volume.format.channels},
                       {"rows", json_of(volume.rows)},
                       {"filter", filter_names.at(static_cast<std::size_t>(volume.filter))}});
  }
  for (const Step& step : capture.steps) {
    steps.push_back({{"call", step.call}});
    if (step.write) steps.back()["write"] = json_of(*step.write);
  }
  return Json{{"format", format_name}, {"version", capture_version}, {"volumes", volumes}, {"steps", steps}}
             .dump() +
         '\n';
}

Capture capture_from_json(Record record, std::string_view timeline, std::uint64_t voxel_file_bytes) {
  Capture capture{std::move(record)};
  read_stored(timeline, {format_name, capture_version, "capture", "--capture FOLDER"}, [&](const Json& json) {
    for (const Json& volume : json.at("volumes")) capture.volumes.push_back(parse_volume(volume));
    for (const Json& entry : json.at("steps")) {
      Step& step = capture.steps.emplace_back(Step{whole(entry, "call")});
      require(step.call < capture.record.calls.size(), "a step names a call that the record does not hold.");
      if (entry.contains("write"))
        step.write = parse_write(entry.at("write"), capture.volumes, voxel_file_bytes);
    }
  });
  return capture;
}

std::uint64_t size_of(const Saved& saved) {
  std::uint64_t size = 0;
  for (const Run& run : saved) size = checked_sum(size, run.size);
  return size;
}

std::string_view reason_for(Omission omission) {
  constexpr std::array<std::string_view, omission_names.size()> reasons{
      "",
      "--capture-writes did not choose them",
      "they did not fit within --capture-limit",
      "a graph was being built, and nothing had run yet",
      "the stream was still busy after 5 seconds",
      "they could not be read",
      "they could not be written to the folder, which may be full"};
  return reasons.at(static_cast<std::size_t>(omission));
}

}  // namespace pitchlight::trace
