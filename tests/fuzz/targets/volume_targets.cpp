#include <algorithm>
#include <cmath>
#include <iterator>

#include "io/base/text.hpp"
#include "io/base/url.hpp"
#include "io/volume/geometry.hpp"
#include "io/volume/raw/guess.hpp"
#include "io/volume/raw/raw_file.hpp"
#include "io/volume/slices/scanner_log.hpp"
#include "io/volume/tiff/slice_names.hpp"
#include "tests/files/phantom.hpp"
#include "tests/files/samples.hpp"
#include "tests/files/zarr_writer.hpp"
#include "tests/fuzz/targets/targets.hpp"

namespace pitchlight::testing {
namespace {

// The first voxels and the last lie furthest apart in the file.
void read_both_ends(const VolumeSource& source) {
  const VolumeInfo& info = source.info();
  require(io::is_usable(info.index_to_world) && std::isfinite(info.slope), "an open volume can be placed");
  require(!info.rgb || info.channels == 3 || info.channels == 4, "colours are three or four channels");
  require(info.name + info.value_unit == io::printable(info.name + info.value_unit), "its text is printable");
  const auto side = [](std::uint64_t whole) { return std::min<std::uint64_t>(whole, 16); };
  const Size3 size{side(info.size.x), side(info.size.y), side(info.size.z)};
  std::vector<std::byte> voxels(size.voxels() * bytes_of(info.type));
  source.read({{}, size}, {}, voxels);
  source.read({{info.size.x - size.x, info.size.y - size.y, info.size.z - size.z}, size},
              {info.channels - 1, info.frames - 1}, voxels);
}

// The input is the file `name`, among the data files that the format's samples name. That file is opened,
// or else `folder`.
FuzzTarget format_target(const std::string& target_name, const std::string& name,
                         const std::vector<Sample>& samples, const std::string& folder = "") {
  FuzzTarget target{target_name};
  std::vector<SampleFile> beside;
  for (const Sample& sample : samples) {
    if (sample.files.front().name != name) continue;
    target.seeds.push_back(sample.files.front().content);
    beside.insert(beside.end(), sample.files.begin() + 1, sample.files.end());
  }
  target.parse = [name, beside, folder](std::string_view input, const Scratch& scratch) {
    if (!exists(scratch / name)) {
      for (const SampleFile& file : beside) scratch.write(file.name, file.content);
    }
    scratch.write(name, input);
    const auto source = open_volume(scratch / (folder.empty() ? name : folder));
    read_both_ends(*source);
    for (const Level& level : source->levels()) read_both_ends(*level.source);
  };
  return target;
}

// The input is the file `key`, among the other files of the first store.
FuzzTarget store_target(const std::string& name, const std::string& key,
                        const std::vector<StoreFiles>& stores) {
  std::vector<Sample> samples;
  samples.reserve(stores.size());
  for (const StoreFiles& store : stores) samples.push_back({"zarr", {{"a.zarr/" + key, store.at(key)}}});
  for (const auto& [other, content] : stores.front())
    samples.front().files.push_back({"a.zarr/" + other, content});
  return format_target(name, "a.zarr/" + key, samples, "a.zarr");
}

std::vector<FuzzTarget> store_targets() {
  // A checksum would keep nearly every changed index from being parsed.
  const ZarrArray sharded{.shard = {6, 8, 10}, .codecs = {"blosc"}, .index_checksum = false};
  ZarrArray turned = sharded;
  turned.order = {2, 0, 1};
  turned.more = R"("dimension_names": ["x", "z", "y"], "attributes": {"coordinateTransformations": [
    {"type": "affine", "affine": [[0, 2, 0, 1], [3, 0, 0, 2], [0, 0, 5, 3]]}]},)";
  return {store_target("zarr-2", ".zarray", {ZarrArray{.version = 2, .codecs = {"zlib"}}.files()}),
          store_target("zarr-3", "zarr.json", {sharded.files(), turned.files()}),
          store_target("ome-zarr", "zarr.json", {ome_zarr_sample()}),
          store_target("shard", "c/0/0/0", {sharded.files()})};
}

void parse_url(std::string_view input, const Scratch& /*scratch*/) {
  if (!io::is_url(input)) return;
  const std::string bare = io::bare_url(input);
  const std::string server = bare.substr(0, bare.find('/', bare.find("://") + 3));
  require(bare.find_first_of("?#") == std::string::npos && server.find('@') == std::string::npos,
          "a bare URL has no credentials");
}

// Each line is a file's name.
void parse_names(std::string_view input, const Scratch& /*scratch*/) {
  io::Paths names;
  for (const std::string_view line : io::split(input, "\n/")) names.emplace_back(line);
  if (names.empty()) return;
  std::ranges::sort(names,
                    [](const auto& a, const auto& b) { return io::natural_less(a.native(), b.native()); });
  std::size_t grouped = 0;
  const std::vector<io::NumberedFiles> groups = io::group_by_name(names);
  for (const io::NumberedFiles& group : groups) grouped += group.files.size();
  require(grouped == names.size(), "every name is in one group");
  io::check_no_gap(groups.front());
  constexpr std::uint64_t file_bytes = 1638;
  require(io::describe_raw(names.front(), file_bytes, {}).info.stored_bytes() == file_bytes,
          "a layout from a name fits the file");
}

void parse_log(std::string_view input, const Scratch& scratch) {
  scratch.write("a_rec.log", input);
  const std::optional<io::ScannerLog> log = io::find_scanner_log(scratch / "a_rec1.bmp");
  require(!log || (log->spacing && log->spacing->x >= 0), "a SkyScan log gives a size");
}

void guess(std::string_view input, const Scratch& scratch) {
  const auto path = scratch.write("a.raw", input);
  double total = 0;
  for (const auto& [layout, confidence] : io::guess_layouts(*io::raw_bytes(path))) {
    require(confidence >= 0, "a confidence is a number");
    total += confidence;
    require(
        *layout.offset + layout.size->voxels() * *layout.channels * bytes_of(*layout.type) == input.size(),
        "a guess fits the file");
  }
  require(total <= 1, "confidences are chances");
}

}  // namespace

std::vector<FuzzTarget> volume_targets() {
  std::vector<FuzzTarget> targets{
      {"names",
       {"a_13x9x7_int16.raw", "head_unsigned_short_13_9_7_big_endian.bin", "b 13 x 9 x 14 0.5x1x1mm 8bit.vol",
        "u16be-13×9×7\nz01_ch0.tif\nz02_ch0.tif\nz01_ch1.tif\nz02_ch1.tif.gz"},
       parse_names},
      {"log", {"[Reconstruction]\r\nSection to Section Step=2\r\nPixel Size (um)=6.5\r\n"}, parse_log},
      {"url", {"https://me:pass%2Fword@[::1]:8000/a b/./c.zarr/zarr.json?token=1#x"}, parse_url},
      {"guess",
       {encode(Phantom().values), noise(64) + encode(Phantom().values, VoxelType::float32, std::endian::big)},
       guess}};
  const std::vector<Sample> samples = volume_samples();
  for (const std::string_view extension : io::split(
           "dat npy nrrd nhdr mha mhd mrc vtk vti pvd mgh npz zip tar png bmp jpg nii tif dcm h5 ims")) {
    const std::string name(extension);
    targets.push_back(format_target(name, "a." + name, samples));
  }
  std::ranges::move(store_targets(), std::back_inserter(targets));
  return targets;
}

}  // namespace pitchlight::testing
