#include "io/data/data_plan.hpp"

#include <fmt/core.h>

#include <charconv>
#include <cstring>
#include <limits>

#include "io/data/decompress.hpp"
#include "io/text.hpp"
#include "render/quantities.hpp"

namespace pitchlight::io {
namespace {

constexpr std::uint64_t best_deflate_ratio = 1032;
constexpr std::uint64_t tolerated_surplus = std::uint64_t{1} << 20;  // Decoded bytes after the voxels.

// One data file's part of the volume.
struct Share {
  const DataPlan& plan;
  std::uint64_t bytes = 0, row_bytes = 0;
};

std::uint64_t after_lines(const File& file, const DataPlan& plan) {
  std::uint64_t position = plan.start;
  for (std::uint64_t left = plan.line_skip; left > 0;) {
    if (position - plan.start > max_header_bytes) {
      refuse(file.path(), fmt::format("The lines to skip are longer than the limit of {}.",
                                      binary_size(max_header_bytes)));
    }
    const std::string block = file.text(position, 4096);
    if (block.empty())
      refuse(file.path(), fmt::format("The file ends within the {} lines to skip.", plan.line_skip));
    for (std::size_t i = 0; i < block.size() && left > 0; ++i, ++position) left -= block[i] == '\n' ? 1 : 0;
  }
  return position;
}

[[noreturn]] void refuse_surplus(const File& file, std::uint64_t expected, const std::string& found) {
  refuse(file.path(),
         fmt::format("The file holds more than its header describes: expected {} bytes, found {}.",
                     grouped(expected), found));
}

std::uint64_t raw_offset(const File& file, const Share& share) {
  std::uint64_t offset = checked_sum(after_lines(file, share.plan), share.plan.byte_skip);
  require_bytes(file, offset, share.bytes);
  const std::uint64_t surplus = file.size() - offset - share.bytes;
  if (share.plan.at_end) return offset + surplus;
  if (share.plan.fills_files && surplus >= std::max<std::uint64_t>(share.row_bytes, 3)) {
    refuse_surplus(file, offset + share.bytes, grouped(file.size()));
  }
  return offset;
}

// Refuses a file that is too small for its share in any spelling, before memory is asked for.
void check_could_hold(const File& file, const Share& share, StoredType type) {
  const Encoding encoding = share.plan.encoding;
  const std::uint64_t least =
      encoding == Encoding::deflate ? share.bytes / best_deflate_ratio : share.bytes / type.bytes;
  if (encoding == Encoding::bzip2 || file.size() >= least) return;
  refuse(file.path(),
         fmt::format("The file is cut short, or its header is wrong: its {} bytes cannot hold {} of voxels.",
                     grouped(file.size()), binary_size(share.bytes)));
}

void decompress(const File& file, const Share& share, std::span<std::byte> out, const Progress& progress) {
  const Compression compression =
      share.plan.encoding == Encoding::bzip2 ? Compression::bzip2 : Compression::deflate;
  const std::uint64_t start = after_lines(file, share.plan);
  std::uint64_t skip = share.plan.byte_skip;
  if (share.plan.at_end) {
    const std::uint64_t all =
        Decompressor(file, start, compression, {progress.stop}).skip(share.bytes + max_skipped_bytes + 1);
    skip = all - std::min(all, share.bytes);
  }
  if (skip > max_skipped_bytes) {
    refuse(file.path(), fmt::format("The compressed data before the voxels is longer than the limit of {}.",
                                    binary_size(max_skipped_bytes)));
  }
  Decompressor data(file, start, compression, progress);
  data.skip(skip);
  if (const std::uint64_t found = data.read(out); found < out.size()) {
    refuse(file.path(), fmt::format("The data is cut short, or its header is wrong: expected {} bytes once "
                                    "decompressed, found {}.",
                                    grouped(out.size()), grouped(found)));
  }
  // The checksum comes at the very end.
  const std::uint64_t surplus = data.skip(tolerated_surplus);
  if (surplus == tolerated_surplus || (share.plan.fills_files && surplus >= share.row_bytes)) {
    refuse_surplus(file, out.size(), "at least " + grouped(out.size() + surplus));
  }
}

template <class Voxel>
void parse_values(const File& file, std::string_view text, std::span<std::byte> out,
                  const Progress& progress) {
  constexpr std::string_view separators = " \t\r\n,";
  const std::uint64_t count = out.size() / sizeof(Voxel);
  std::size_t end = 0;
  for (std::uint64_t i = 0; i < count; ++i) {
    if (i % 65536 == 0) progress.advance(static_cast<double>(i) / static_cast<double>(count));
    const std::size_t start = text.find_first_not_of(separators, end);
    if (start == std::string_view::npos) {
      refuse(file.path(),
             fmt::format("The file is cut short: expected {} values, found {}.", grouped(count), grouped(i)));
    }
    end = text.find_first_of(separators, start);
    const std::string_view word = text.substr(start, end - start);
    const auto number = to_number(word);
    using Limits = std::numeric_limits<Voxel>;
    if (!number || (Limits::is_integer && !(*number >= Limits::min() && *number <= Limits::max()))) {
      refuse(file.path(), fmt::format("Value {}, \"{}\", is not a number of the type that the header names.",
                                      grouped(i + 1), word.substr(0, 20)));
    }
    const auto voxel = static_cast<Voxel>(*number);
    std::memcpy(&out[i * sizeof voxel], &voxel, sizeof voxel);
  }
}

void parse_hex(const File& file, std::string text, std::span<std::byte> out) {
  std::erase_if(text, [](char letter) { return blanks.find(letter) != std::string_view::npos; });
  for (std::size_t i = 0; i < out.size(); ++i) {
    std::uint8_t value = 0;
    const char* pair = text.data() + 2 * i;
    if (2 * i + 2 > text.size() || std::from_chars(pair, pair + 2, value, 16).ptr != pair + 2) {
      refuse(file.path(), fmt::format("The hexadecimal data stops after {} of {} bytes.", grouped(i),
                                      grouped(out.size())));
    }
    out[i] = std::byte{value};
  }
}

void decode(const File& file, const Share& share, VoxelType type, std::span<std::byte> out,
            const Progress& progress) {
  const DataPlan& plan = share.plan;
  if (plan.encoding == Encoding::deflate || plan.encoding == Encoding::bzip2) {
    return decompress(file, share, out, progress);
  }
  require_memory(file.size() + out.size(), file.path());
  std::string text = file.text(checked_sum(after_lines(file, plan), plan.byte_skip), file.size());
  if (plan.encoding == Encoding::hex) return parse_hex(file, std::move(text), out);
  visit_type(type, [&]<class Voxel>(Voxel) { parse_values<Voxel>(file, text, out, progress); });
}

void open_raw(StoredVolume& volume, const Share& share) {
  if (share.plan.files.size() == 1) {
    auto file = std::make_shared<File>(share.plan.files.front());
    volume.offset = raw_offset(*file, share);
    volume.bytes = std::move(file);
    return;
  }
  std::vector<FilePiece> pieces;
  pieces.reserve(share.plan.files.size());
  for (const auto& path : share.plan.files) pieces.push_back({path, raw_offset(File(path), share)});
  volume.bytes = std::make_shared<JoinedFiles>(std::move(pieces), share.bytes);
}

}  // namespace

StoredVolume attach_data(Header header, const std::filesystem::path& header_path, const Progress& progress) {
  StoredVolume& volume = header.volume;
  const DataPlan& plan = header.data;
  if (plan.encoding == Encoding::text) {
    volume.type = stored_type(delivered_type(volume.type).value_or(VoxelType::float64));
    volume.order = std::endian::native;
  }
  const std::uint64_t total = volume.set_packed(header.axes, header_path);
  const std::uint64_t count = plan.files.size();
  if (count == 0 || total / volume.strides.y % count != 0) {
    refuse(header_path, fmt::format("The header names {} data files, which cannot share {} voxels equally.",
                                    count, to_string(volume.info.size)));
  }
  volume.files = plan.files;
  if (plan.files.front() != header_path) volume.files.insert(volume.files.begin(), header_path);

  const Share share{plan, total / count, volume.strides.y};
  if (plan.encoding == Encoding::raw) {
    open_raw(volume, share);
    return std::move(volume);
  }
  for (const auto& path : plan.files) check_could_hold(File(path), share, volume.type);
  auto buffer = std::make_shared<Buffer>(total, header_path);
  for (std::uint64_t i = 0; i < count; ++i) {
    const Progress part{progress.stop, [&](double fraction) {
                          progress.advance((static_cast<double>(i) + fraction) / static_cast<double>(count));
                        }};
    decode(File(plan.files[i]), share, volume.info.type, buffer->span().subspan(i * share.bytes, share.bytes),
           part);
  }
  volume.bytes = std::move(buffer);
  return std::move(volume);
}

}  // namespace pitchlight::io
