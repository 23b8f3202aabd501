#include "app/cli/options/open_options.hpp"

#include <fmt/core.h>

#include "app/cli/options/values.hpp"
#include "io/base/text.hpp"
#include "io/base/url.hpp"
#include "io/volume/array_axes.hpp"
#include "io/volume/open_volume.hpp"
#include "io/volume/raw/raw_file.hpp"

namespace pitchlight::cli {
namespace {

std::endian parse_endian(const std::string& text) {
  const std::string word = io::lower_case(text);
  if (word != "little" && word != "big") refuse_value(io::printable(text), "little or big");
  return word == "big" ? std::endian::big : std::endian::little;
}

std::string parse_axes(const std::string& text) {
  if (const auto fault = io::fault_in_axes(text)) throw UsageError(*fault);
  return io::lower_case(text);
}

}  // namespace

void take_spacing(OpenOptions& options, const std::string& text) {
  const Lengths spacing = parse_lengths(text, 3);
  if (std::ranges::min(spacing.values) <= 0) throw UsageError("each number must be above 0.");
  options.spacing = spacing.point();
  options.spacing_in_millimetres = spacing.name_a_unit;
}

void add_open_options(std::vector<Option>& options, OpenOptions& target) {
  RawOptions& raw = target.raw;
  options.insert(
      options.end(),
      {parsed("--size", "XxYxZ", "Raw file: voxels along each axis, x fastest", raw.size, parse_size),
       parsed("--type", "TYPE",
              "Raw file: uint8, int8, uint16, int16, uint32, int32, uint64, int64, float32 or float64; or as "
              "in C, such as uchar or float",
              raw.type, parse_voxel_type),
       parsed("--endian", "little|big", "Raw file: byte order (little)", raw.endian, parse_endian),
       parsed("--offset", "BYTES", "Raw file: bytes before the first voxel", raw.offset, parse_byte_size),
       parsed("--trailer", "BYTES", "Raw file: bytes after the last voxel", raw.trailer, parse_byte_size),
       parsed("--channels", "N", "Raw file: interleaved values in each voxel", raw.channels, parse_count),
       parsed("--row-pitch", "BYTES", "Raw file: from one row to the next", raw.row_pitch, parse_byte_size),
       parsed("--slice-pitch", "BYTES", "Raw file: from one slice to the next", raw.slice_pitch,
              parse_byte_size),
       {"--spacing", "X,Y,Z",
        "Distance between voxels, in place of the file's. It may have a unit, as in 0.2,0.2,1um",
        std::bind_front(take_spacing, std::ref(target))},
       parsed("--series", "ID", "Which series of a folder, or which array of a file or store, to open",
              target.series),
       parsed("--axes", "LETTERS", "What the array's axes are, slowest first, such as zcyx", target.axes,
              parse_axes),
       flag("--sequence", "Open FILE with its numbered siblings, as time steps", target.sequence),
       flag("--magnitude", "Open the length of the vector that the channels make", target.magnitude),
       {"--allow-network", "", "Let a scene read from the URLs that it names, without asking",
        [](const std::string&) { io::allow_every_url(); }}});
}

std::shared_ptr<const VolumeSource> open_or_advise(const std::filesystem::path& path,
                                                   const OpenOptions& options) {
  try {
    return open_volume(path, options);
  } catch (const NeedsLayout& error) {
    const std::vector<io::LayoutGuess> guesses = io::guess_layouts(*io::raw_bytes(path));
    if (guesses.empty()) throw;
    throw NeedsLayout(fmt::format("{}\nGuessed from the bytes, with the confidence in each:{}", error.what(),
                                  list_guesses(guesses)));
  }
}

void print_notes(const VolumeInfo& info) {
  for (const std::string& note : info.notes) fmt::print(stderr, "pitchlight: {}\n", note);
}

std::string list_guesses(const std::vector<io::LayoutGuess>& guesses) {
  constexpr std::size_t always_listed = 3;
  std::string lines;
  for (std::size_t i = 0; i < guesses.size() && (i < always_listed || guesses[i].confidence >= 0.01); ++i) {
    lines += fmt::format("\n  {:3.0f}%  {}", 100 * guesses[i].confidence, io::as_flags(guesses[i].layout));
  }
  return lines;
}

}  // namespace pitchlight::cli
