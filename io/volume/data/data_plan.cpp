#include "io/volume/data/data_plan.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "io/base/text.hpp"
#include "io/volume/data/decompress.hpp"
#include "io/volume/data/text_values.hpp"
#include "render/base/quantities.hpp"

namespace pitchlight::io {
namespace {

constexpr std::uint64_t best_deflate_ratio = 1032;
constexpr std::uint64_t tolerated_surplus = std::uint64_t{1} << 20;  // Decoded bytes after the voxels.

// The part of the volume in one data file or array.
struct Share {
  const DataPlan& plan;
  VoxelType type;
  std::uint64_t bytes = 0, row_bytes = 0;

  Compression compression() const {
    return plan.encoding == Encoding::bzip2 ? Compression::bzip2 : Compression::deflate;
  }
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

void read_exactly(const File& file, Decompressor& data, std::span<std::byte> out) {
  if (const std::uint64_t found = data.read(out); found < out.size()) {
    refuse(file.path(), fmt::format("The data is cut short, or its header is wrong: expected {} bytes once "
                                    "decompressed, found {}.",
                                    grouped(out.size()), grouped(found)));
  }
}

void decompress(const File& file, const Share& share, std::span<std::byte> out, const Progress& progress) {
  const Compression compression = share.compression();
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
  read_exactly(file, data, out);
  // The checksum comes at the very end.
  const std::uint64_t surplus = data.skip(tolerated_surplus);
  if (surplus == tolerated_surplus || (share.plan.fills_files && surplus >= share.row_bytes)) {
    refuse_surplus(file, out.size(), "at least " + grouped(out.size() + surplus));
  }
}

// In one pass, whatever their order in the file.
void decompress_arrays(const File& file, const Share& share, std::span<std::byte> out,
                       const Progress& progress) {
  const std::vector<Extent>& arrays = share.plan.arrays;
  std::vector<std::size_t> order(arrays.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](std::size_t index) { return arrays[index].offset; });
  Decompressor data(file, 0, share.compression(), progress);
  std::uint64_t position = 0;
  for (const std::size_t index : order) {
    data.skip(arrays[index].offset - position);
    read_exactly(file, data, out.subspan(index * share.bytes, share.bytes));
    position = arrays[index].offset + share.bytes;
  }
  data.skip(max_stored_bytes);  // To the checksum.
}

void parse_text(const File& file, Extent extent, const Share& share, std::span<std::byte> out,
                const Progress& progress) {
  require_memory(extent.bytes + out.size(), file.path());
  std::string text = file.text(extent.offset, extent.bytes);
  if (share.plan.encoding == Encoding::hex) return parse_hex(std::move(text), out, file.path());
  const std::uint64_t row = share.row_bytes / bytes_of(share.type);
  parse_values(text, {share.type, share.plan.fractions, share.plan.fills_files ? row : 0}, out, file.path(),
               progress);
}

void decode(const Share& share, std::span<std::byte> out, const Progress& progress) {
  const DataPlan& plan = share.plan;
  const bool compressed = plan.encoding == Encoding::deflate || plan.encoding == Encoding::bzip2;
  if (compressed && !plan.arrays.empty())
    return decompress_arrays(File(plan.files.front()), share, out, progress);
  const std::uint64_t count = out.size() / share.bytes;
  for (std::uint64_t i = 0; i < count; ++i) {
    const File file(plan.files[plan.arrays.empty() ? i : 0]);
    const std::span<std::byte> part = out.subspan(i * share.bytes, share.bytes);
    if (compressed) {
      decompress(file, share, part, progress.share(i, count));
    } else {
      const Extent extent = plan.arrays.empty()
                                ? Extent{checked_sum(after_lines(file, plan), plan.byte_skip), file.size()}
                                : plan.arrays[i];
      parse_text(file, extent, share, part, progress.share(i, count));
    }
  }
}

void open_raw(StoredVolume& volume, const Share& share) {
  const DataPlan& plan = share.plan;
  auto first = std::make_shared<File>(plan.files.front());
  std::vector<FilePiece> pieces;
  for (const Extent& array : plan.arrays) {
    require_bytes(*first, array.offset, share.bytes);
    pieces.push_back({first->path(), array.offset});
  }
  if (plan.arrays.empty()) {
    for (const auto& path : plan.files) pieces.push_back({path, raw_offset(File(path), share)});
  }
  if (pieces.size() > 1) {
    volume.bytes = std::make_shared<JoinedFiles>(std::move(pieces), share.bytes);
  } else {
    volume.offset = pieces.front().offset;
    volume.bytes = std::move(first);
  }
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
  const std::uint64_t count = plan.arrays.empty() ? plan.files.size() : plan.arrays.size();
  if (count == 0 || total / volume.strides.y % count != 0) {
    refuse(header_path, fmt::format("The header names {} data files, which cannot share {} voxels equally.",
                                    count, to_string(volume.info.size)));
  }
  volume.files = plan.files;
  if (plan.files.front() != header_path) volume.files.insert(volume.files.begin(), header_path);

  const std::uint64_t stored = plan.packing ? total / plan.packing->run * plan.packing->run_bytes() : total;
  const Share share{plan, volume.info.type, stored / count, volume.strides.y};
  if (plan.encoding == Encoding::raw) {
    open_raw(volume, share);
  } else {
    for (const auto& path : plan.files) check_could_hold(File(path), share, volume.type);
    auto buffer = std::make_shared<Buffer>(stored, header_path);
    decode(share, buffer->span(), progress);
    volume.bytes = std::move(buffer);
  }
  if (plan.packing) {
    volume.bytes = std::make_shared<UnpackedBytes>(volume.bytes, volume.offset, *plan.packing, total);
    volume.offset = 0;
  }
  return resampled(std::move(volume), std::move(header.taps));
}

}  // namespace pitchlight::io
