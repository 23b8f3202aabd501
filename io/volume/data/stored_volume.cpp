#include "io/volume/data/stored_volume.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <stdexcept>

#include "io/base/text.hpp"
#include "render/base/quantities.hpp"

namespace pitchlight::io {
namespace {

// Small enough to stay in a core's cache between the read and the gather.
constexpr std::uint64_t scratch_bytes = std::uint64_t{256} << 10;
// Copying a longer gap between rows takes more time than another call to the system.
constexpr std::uint64_t longest_gap_bytes = 2048;

template <std::size_t Width>
void gather_fixed(const std::byte* from, std::uint64_t stride, std::span<std::byte> out) {
  for (std::size_t at = 0; at < out.size(); at += Width, from += stride) std::memcpy(&out[at], from, Width);
}

void gather(const std::byte* from, std::uint64_t stride, std::uint64_t width, std::span<std::byte> out) {
  if (stride == width) {
    std::memcpy(out.data(), from, out.size());
    return;
  }
  constexpr std::array by_width{gather_fixed<1>, gather_fixed<2>, gather_fixed<4>, gather_fixed<8>};
  by_width.at(std::countr_zero(width))(from, stride, out);
}

StoredVolume sets_of(StoredVolume ids) {
  Strides& strides = ids.strides;
  for (std::uint64_t* stride : {&strides.x, &strides.y, &strides.z, &strides.channel, &strides.frame})
    *stride = *stride / ids.type.bytes * sizeof(std::uint16_t);
  ids.info.type = VoxelType::uint16;
  ids.type = stored_type(ids.info.type);
  ids.bytes = ids.overlaps.value().bytes;
  ids.info.label_sets = std::move(ids.overlaps.value().sets);
  ids.overlaps.reset();
  return ids;
}

}  // namespace

std::uint64_t StoredVolume::set_packed(std::string_view axes, const std::filesystem::path& path) {
  const auto delivered = delivered_type(type);
  if (!delivered) refuse(path, fmt::format("Voxels of this {}-byte type cannot be read.", type.bytes));
  info.type = *delivered;
  const std::array counts{info.size.x, info.size.y, info.size.z, info.channels, info.frames};
  auto total = static_cast<double>(type.bytes);
  for (const std::uint64_t count : counts) total *= static_cast<double>(count);
  if (total == 0 || total > max_stored_bytes || std::ranges::max(counts) > max_voxels_per_side) {
    refuse(path,
           fmt::format("The size is impossible: {} voxels, with {} channel(s) and {} frame(s). Each number "
                       "must be from 1 to {}, and the whole at most {}.",
                       to_string(info.size), info.channels, info.frames, grouped(max_voxels_per_side),
                       binary_size(max_stored_bytes)));
  }
  const std::array targets{&strides.x, &strides.y, &strides.z, &strides.channel, &strides.frame};
  std::uint64_t stride = type.bytes;
  for (const char letter : axes) {
    const std::size_t axis = std::string_view("xyzct").find(letter);
    *targets.at(axis) = stride;
    stride *= counts.at(axis);
  }
  return stride;
}

StoredSource::StoredSource(StoredVolume volume)
    : volume_(std::move(volume)), widened_(stored_type(volume_.info.type) != volume_.type) {
  if (volume_.overlaps) overlaps_ = std::make_shared<StoredSource>(sets_of(volume_));
  if (!volume_.chunks.empty()) {
    chunked_ = chunked_source(volume_);
    levels_ = chunked_levels(volume_);
    return;
  }
  const VolumeInfo& whole = volume_.info;
  const std::uint64_t last = offset_of({whole.size.x - 1, whole.size.y - 1, whole.size.z - 1},
                                       {whole.channels - 1, whole.frames - 1});
  if (last + volume_.type.bytes > volume_.bytes->size()) {
    throw std::logic_error("StoredSource: the voxels lie outside their bytes");
  }
}

void StoredSource::read_voxels(const Region& region, Selection selection, std::span<std::byte> out,
                               const std::stop_token& stop) const {
  if (chunked_) return chunked_->read(region, selection, out, stop);
  if (!widened_) return read_stored(region, selection, out);
  std::vector<std::byte> stored(region.size.voxels() * volume_.type.bytes);
  read_stored(region, selection, stored);
  widen_float16(stored, volume_.order, out);
}

std::optional<FileLayout> StoredSource::file_layout(Selection selection) const {
  if (widened_ || dynamic_cast<const File*>(volume_.bytes.get()) == nullptr) return std::nullopt;
  return FileLayout{offset_of({}, selection), volume_.strides.x, volume_.strides.y, volume_.strides.z};
}

std::uint64_t StoredSource::offset_of(Index3 voxel, Selection selection) const {
  const Strides& strides = volume_.strides;
  return volume_.offset + voxel.x * strides.x + voxel.y * strides.y + voxel.z * strides.z +
         selection.channel * strides.channel + selection.frame * strides.frame;
}

void StoredSource::read_stored(const Region& region, Selection selection, std::span<std::byte> out) const {
  const Strides& strides = volume_.strides;
  const std::uint64_t row_bytes = region.size.x * volume_.type.bytes;
  const std::uint64_t slice_bytes = row_bytes * region.size.y;
  const bool rows_join = strides.x == volume_.type.bytes && (strides.y == row_bytes || region.size.y == 1);
  const std::uint64_t start = offset_of(region.origin, selection);
  if (rows_join && strides.z == slice_bytes) return volume_.bytes->read(start, out);
  for (std::uint64_t z = 0; z < region.size.z; ++z) {
    const auto slice = out.subspan(z * slice_bytes, slice_bytes);
    if (rows_join) {
      volume_.bytes->read(start + z * strides.z, slice);
    } else {
      read_rows(start + z * strides.z, region.size.x, slice);
    }
  }
}

// Reads several rows at a time, short gaps included, and picks the voxels out.
void StoredSource::read_rows(std::uint64_t offset, std::uint64_t width, std::span<std::byte> out) const {
  const Strides& strides = volume_.strides;
  const std::uint64_t row_bytes = width * volume_.type.bytes;
  const std::uint64_t row_span = (width - 1) * strides.x + volume_.type.bytes;
  const std::uint64_t rows = out.size() / row_bytes;
  const bool far_apart = strides.y > row_span + longest_gap_bytes;
  if (far_apart && row_span == row_bytes) {
    for (std::uint64_t row = 0; row < rows; ++row)
      volume_.bytes->read(offset + row * strides.y, out.subspan(row * row_bytes, row_bytes));
    return;
  }
  const std::uint64_t batch = far_apart ? 1 : std::clamp<std::uint64_t>(scratch_bytes / strides.y, 1, rows);
  const auto scratch = std::make_unique_for_overwrite<std::byte[]>((batch - 1) * strides.y + row_span);
  for (std::uint64_t first = 0; first < rows; first += batch) {
    const std::uint64_t count = std::min(batch, rows - first);
    volume_.bytes->read(offset + first * strides.y, {scratch.get(), (count - 1) * strides.y + row_span});
    for (std::uint64_t row = 0; row < count; ++row) {
      gather(&scratch[row * strides.y], strides.x, volume_.type.bytes,
             out.subspan((first + row) * row_bytes, row_bytes));
    }
  }
}

}  // namespace pitchlight::io
