#include "app/capture/saved_voxels.hpp"

#include <fmt/core.h>
#include <glm/gtc/packing.hpp>

#include <algorithm>
#include <limits>

#include "render/base/errors.hpp"

namespace pitchlight {
namespace {

bool is_half(copy3d::Format format) {
  return format.number == copy3d::Number::floating && format.bits == 16;
}

}  // namespace

SavedBytes::SavedBytes(const io::Bytes& file, const trace::Saved& runs) : file_(file), runs_(runs) {
  for (const trace::Run& run : runs) ends_.push_back(size_ = checked_sum(size_, run.size));
}

void SavedBytes::read(std::uint64_t offset, std::span<std::byte> out) const {
  if (checked_sum(offset, out.size()) > size())
    throw InputError("The capture is damaged: a snapshot is too short.");
  for (std::size_t i = std::ranges::upper_bound(ends_, offset) - ends_.begin(); !out.empty(); ++i) {
    const std::uint64_t left = ends_[i] - offset, count = std::min<std::uint64_t>(left, out.size());
    file_.read(runs_[i].offset + runs_[i].size - left, out.first(count));
    out = out.subspan(count);
    offset += count;
  }
}

std::vector<io::SampleBlock> SavedBytes::sample_from_start() const {
  constexpr std::uint64_t whole_voxels_of_any_type = 24;
  SavedBytes trimmed(file_, runs_);
  trimmed.size_ -= size_ % whole_voxels_of_any_type;
  return io::sample_blocks(trimmed);
}

copy3d::Format shown_format(const trace::CapturedVolume& volume) {
  return volume.format.bits != 0 ? volume.format : copy3d::Format{copy3d::Number::unsigned_integer, 8};
}

Size3 size_of(const trace::CapturedVolume& volume) {
  const auto [row, height, depth] = volume.rows.size;
  return {row / shown_format(volume).size().value(), height, depth};
}

io::VoxelCoding coding_of(copy3d::Format format) {
  const auto found = std::ranges::find_if(all_voxel_types, [&](VoxelType type) {
    return format_of({type, std::endian::little, format.channels}) == format;
  });
  return {found != all_voxel_types.end() ? *found : VoxelType::uint16, std::endian::little, format.channels};
}

copy3d::Format format_of(io::VoxelCoding coding) {
  using enum copy3d::Number;
  const bool has_sign = visit_type(coding.type, [](auto zero) { return std::is_signed_v<decltype(zero)>; });
  return {is_floating(coding.type) ? floating
          : has_sign               ? signed_integer
                                   : unsigned_integer,
          8 * bytes_of(coding.type), coding.channels};
}

std::string name_of(copy3d::Format format) {
  const std::string_view type = is_half(format) ? "float16" : name_of(coding_of(format).type);
  return format.channels == 1 ? std::string(type) : fmt::format("{} x {}", format.channels, type);
}

std::vector<float> decode_elements(std::span<const std::byte> bytes, copy3d::Format format) {
  std::vector<double> channels(bytes.size() / (format.bits / 8));
  decode_voxels(bytes, coding_of(format).type, std::endian::little, channels);
  std::vector<float> values(channels.size() / format.channels);
  for (std::size_t i = 0; i < values.size(); ++i) {
    double sum = 0;
    for (const double value : std::span(channels).subspan(i * format.channels, format.channels))
      sum += is_half(format) ? glm::unpackHalf1x16(static_cast<std::uint16_t>(value)) : value;
    constexpr double largest = std::numeric_limits<float>::max();
    values[i] = static_cast<float>(std::clamp(sum / static_cast<double>(format.channels), -largest, largest));
  }
  return values;
}

std::vector<float> read_elements(const io::Bytes& bytes, copy3d::Format format, std::uint64_t first,
                                 std::uint64_t count) {
  std::vector<std::byte> stored(checked_product(count, format.size().value()));
  bytes.read(checked_product(first, format.size().value()), stored);
  return decode_elements(stored, format);
}

}  // namespace pitchlight
