#include "io/volume/archive/npz.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <memory>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "io/base/text.hpp"
#include "io/volume/archive/archive_reader.hpp"
#include "io/volume/formats/formats.hpp"
#include "io/volume/series_choice.hpp"
#include "render/base/quantities.hpp"

namespace pitchlight::io {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t npy_header_bytes = 4096;  // Those of plain numbers take 128.
constexpr std::size_t max_arrays = 1 << 16, most_named = 24;

struct Array {
  std::string name;
  std::size_t member = 0;
  Header header;
  std::uint64_t voxel_bytes = 0, member_bytes = 0;
  std::optional<std::uint64_t> offset;  // Of the member in the file, where it is not compressed.
};

// Other arrays, such as lists of numbers or of Python's objects, are left out.
std::vector<Array> volumes_in(const fs::path& path, const Progress& progress) {
  const File file(path);
  ArchiveReader reader(path, ArchiveKind::zip, {progress.stop});
  std::vector<Array> arrays;
  std::string fault = printable(path.string()) + ": The file holds no NumPy array.";
  for (std::size_t index = 0; const auto member = reader.next(); ++index) {
    if (index == max_arrays)
      refuse(path, fmt::format("The file holds more than the limit of {} arrays.", grouped(max_arrays)));
    if (!member->name.ends_with(".npy")) continue;
    const std::uint64_t offset = reader.position();
    std::string head(npy_header_bytes, '\0');
    head.resize(reader.read(std::as_writable_bytes(std::span(head))));
    try {
      Array array{printable(member->name.substr(0, member->name.size() - 4)), index,
                  describe_npy(head, path)};
      array.voxel_bytes = array.header.volume.set_packed(array.header.axes, path);
      array.member_bytes = member->bytes;
      if (file.text(offset, head.size()) == head) array.offset = offset;
      arrays.push_back(std::move(array));
    } catch (const InputError& error) {
      fault = error.what();
    }
  }
  if (arrays.empty()) throw InputError(fault);
  return arrays;
}

void attach(const Array& array, const fs::path& path, const Progress& progress, StoredVolume& volume) {
  volume.offset = array.header.data.byte_skip;
  const std::uint64_t bytes = volume.offset + array.voxel_bytes;
  const auto refuse_length = [&] {
    refuse(path, fmt::format("The array \"{:.80}\" is cut short, or its header is wrong: expected {} bytes.",
                             array.name, grouped(bytes)));
  };
  if (array.member_bytes != bytes) refuse_length();
  if (array.offset) {
    auto file = std::make_shared<File>(path);
    require_bytes(*file, *array.offset, bytes);
    volume.offset += *array.offset;
    volume.bytes = std::move(file);
    return;
  }
  const auto buffer =
      std::make_shared<Buffer>(bytes + 1, path);  // Reading past the end verifies the checksum.
  ArchiveReader reader(path, ArchiveKind::zip, progress);
  for (std::size_t index = 0; index <= array.member; ++index) reader.next();
  if (reader.read(buffer->span()) != bytes) refuse_length();
  volume.bytes = buffer;
}

std::string note_on_others(const std::vector<Array>& arrays, std::size_t shown) {
  std::vector<std::string> others;
  for (std::size_t i = 0; i < arrays.size() && others.size() < most_named; ++i) {
    if (i != shown) others.push_back(fmt::format("\"{:.80}\"", arrays[i].name));
  }
  if (const std::size_t more = arrays.size() - 1 - others.size(); more > 0)
    others.push_back(fmt::format("and {} more", more));
  return fmt::format(
      "This is the array \"{:.80}\". The file also holds {}. To open another, give its name to --series.",
      arrays[shown].name, fmt::join(others, ", "));
}

}  // namespace

StoredVolume open_npz(const fs::path& path, std::string_view series, const Progress& progress) {
  const std::vector<Array> arrays = volumes_in(path, progress);
  std::vector<SeriesSummary> choices;
  choices.reserve(arrays.size());
  for (const Array& array : arrays) {
    const VolumeInfo& info = array.header.volume.info;
    choices.push_back({array.name, std::string(name_of(info.type)), info.size, 1});
  }
  // Masks are mostly bytes or the wide integers of Python. Among equals the first is taken.
  const auto rank = [](const Array& array) {
    const VolumeInfo& info = array.header.volume.info;
    return std::tuple(info.size.z > 1, info.size.voxels(),
                      is_floating(info.type) || bytes_of(info.type) == 2);
  };
  const std::size_t chosen = series.empty() ? std::ranges::max_element(arrays, {}, rank) - arrays.begin()
                                            : choose_series(path, choices, series);
  StoredVolume volume = arrays[chosen].header.volume;
  volume.info.format = "npz";
  volume.files = {path};
  attach(arrays[chosen], path, progress, volume);
  if (arrays.size() == 1) return volume;
  volume.series = std::move(choices);
  volume.shown_series = chosen;
  if (series.empty()) volume.info.notes.push_back(note_on_others(arrays, chosen));
  return volume;
}

}  // namespace pitchlight::io
