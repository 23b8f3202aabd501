#include <algorithm>
#include <cmath>

#include "io/base/text.hpp"
#include "io/volume/geometry.hpp"
#include "io/volume/raw/guess.hpp"
#include "io/volume/raw/raw_file.hpp"
#include "io/volume/slices/scanner_log.hpp"
#include "io/volume/tiff/slice_names.hpp"
#include "tests/files/phantom.hpp"
#include "tests/files/samples.hpp"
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

// The input is the file `name`, among the data files that the format's samples name.
FuzzTarget format_target(const std::string& target_name, const std::string& name,
                         const std::vector<Sample>& samples) {
  FuzzTarget target{target_name};
  std::vector<SampleFile> beside;
  for (const Sample& sample : samples) {
    if (sample.files.front().name != name) continue;
    target.seeds.push_back(sample.files.front().content);
    beside.insert(beside.end(), sample.files.begin() + 1, sample.files.end());
  }
  target.parse = [name, beside](std::string_view input, const Scratch& scratch) {
    if (!exists(scratch / name)) {
      for (const SampleFile& file : beside) scratch.write(file.name, file.content);
    }
    const auto source = open_volume(scratch.write(name, input));
    read_both_ends(*source);
    for (const Level& level : source->levels()) read_both_ends(*level.source);
  };
  return target;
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
      {"guess",
       {encode(Phantom().values), noise(64) + encode(Phantom().values, VoxelType::float32, std::endian::big)},
       guess}};
  const std::vector<Sample> samples = volume_samples();
  for (const std::string_view extension : io::split(
           "dat npy nrrd nhdr mha mhd mrc vtk vti pvd mgh npz zip tar png bmp jpg nii tif dcm h5 ims")) {
    const std::string name(extension);
    targets.push_back(format_target(name, "a." + name, samples));
  }
  return targets;
}

}  // namespace pitchlight::testing
