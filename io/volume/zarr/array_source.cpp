#include "io/volume/zarr/array_source.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <utility>

namespace pitchlight::io::zarr {
namespace {

template <std::size_t Width>
void gather_row(const std::byte* from, std::uint64_t stride, std::span<std::byte> row) {
  if (stride == Width) {
    std::memcpy(row.data(), from, row.size());
    return;
  }
  for (std::size_t at = 0; at < row.size(); at += Width, from += stride) std::memcpy(&row[at], from, Width);
}

}  // namespace

ArraySource::ArraySource(std::shared_ptr<const Array> array, std::string_view letters, VolumeInfo info)
    : array_(std::move(array)), info_(std::move(info)) {
  const ArrayMetadata& metadata = array_->metadata();
  const Extents strides = strides_of(metadata.chunk_shape(), metadata.order);
  const std::array lengths{&info_.size.x, &info_.size.y, &info_.size.z, &info_.channels, &info_.frames};
  info_.type = delivered_type(metadata.type).value();
  std::uint64_t packed = bytes_of(info_.type);
  for (std::size_t i = 0; i < axes_.size(); ++i) {
    const std::size_t number = letters.find(std::string_view("xyzct")[i]);
    *lengths.at(i) = number == std::string::npos ? 1 : metadata.shape.at(number);
    if (number == std::string::npos) continue;
    const Axis axis{number, std::min(metadata.chunk_shape()[number], metadata.shape[number]),
                    strides[number] * metadata.type.bytes};
    as_stored_ = as_stored_ && (axis.box == 1 || axis.stride == packed);
    packed *= axis.box;
    axes_.at(i) = axis;
  }
  as_stored_ = as_stored_ && packed == array_->chunk_bytes() && !is_widened();
}

std::endian ArraySource::byte_order() const {
  return is_widened() ? std::endian::native : array_->metadata().byte_order;
}

Extents ArraySource::place_of(Index3 chunk, Selection first) const {
  const std::array indices{chunk.x, chunk.y, chunk.z, first.channel / axes_[3].box,
                           first.frame / axes_[4].box};
  Extents place(array_->metadata().shape.size());
  for (std::size_t i = 0; i < axes_.size(); ++i) {
    if (axes_.at(i).number != std::string::npos) place[axes_.at(i).number] = indices.at(i);
  }
  return place;
}

std::optional<StoredVoxel> ArraySource::uniform_voxel(Index3 chunk, Selection first,
                                                      const std::stop_token& stop) const {
  if (!array_->is_known_absent(place_of(chunk, first), stop)) return std::nullopt;
  const ArrayMetadata& metadata = array_->metadata();
  StoredVoxel voxel = metadata.fill;
  if (is_widened()) widen_float16(std::span(metadata.fill).first(2), metadata.byte_order, voxel);
  return voxel;
}

void ArraySource::read_chunk(Index3 chunk, Selection first, std::span<std::byte> out,
                             const std::stop_token& stop) const {
  if (as_stored_) return array_->read(place_of(chunk, first), out, stop);
  const std::shared_ptr<std::byte> stored = ChunkCache::shared().buffer(array_->chunk_bytes());
  array_->read(place_of(chunk, first), {stored.get(), array_->chunk_bytes()}, stop);

  const std::uint64_t width = array_->metadata().type.bytes, row_bytes = axes_[0].box * bytes_of(info_.type);
  constexpr std::array by_width{gather_row<1>, gather_row<2>, gather_row<4>, gather_row<8>};
  const auto gather = by_width.at(std::countr_zero(width));
  std::vector<std::byte> narrow(is_widened() ? axes_[0].box * width : 0);
  for (std::uint64_t plane = 0; !out.empty(); ++plane) {
    const std::byte* from = stored.get();
    std::uint64_t rest = plane;
    for (const Axis& axis : std::span(axes_).subspan(2)) {
      from += rest % axis.box * axis.stride;
      rest /= axis.box;
    }
    for (std::uint64_t y = 0; y < axes_[1].box; ++y, out = out.subspan(row_bytes)) {
      gather(from + y * axes_[1].stride, axes_[0].stride, narrow.empty() ? out.first(row_bytes) : narrow);
      if (!narrow.empty()) widen_float16(narrow, array_->metadata().byte_order, out);
    }
  }
}

}  // namespace pitchlight::io::zarr
