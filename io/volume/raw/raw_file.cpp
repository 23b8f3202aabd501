#include "io/volume/raw/raw_file.hpp"

#include <fmt/core.h>

#include "io/base/folder.hpp"
#include "io/base/text.hpp"
#include "io/volume/open_volume.hpp"
#include "io/volume/raw/raw_name.hpp"
#include "render/base/quantities.hpp"

namespace pitchlight::io {
namespace {

[[noreturn]] void need_layout(const std::filesystem::path& path, const std::string& cause,
                              const std::vector<RawOptions>& fitting = {}) {
  std::string message = printable(path.string()) + ": " + cause;
  if (!fitting.empty()) message += " These layouts would fit:";
  for (const RawOptions& layout : fitting) message += "\n  " + as_flags(layout);
  throw NeedsLayout(message);
}

// The layouts one change away from `wanted` that take exactly `found` bytes.
std::vector<RawOptions> fitting_layouts(const RawOptions& wanted, std::uint64_t found) {
  const std::uint64_t margins = wanted.offset.value_or(0) + wanted.trailer.value_or(0);
  if (found <= margins) return {};
  const std::uint64_t payload = found - margins;
  const Size3 size = *wanted.size;
  const std::uint64_t channels = wanted.channels.value_or(1);
  std::vector<RawOptions> layouts;
  RawOptions packed = wanted;
  packed.row_pitch = packed.slice_pitch = std::nullopt;
  const auto add = [&]() -> RawOptions& { return layouts.emplace_back(packed); };
  for (const VoxelType type : all_voxel_types) {
    const bool rare = bytes_of(type) == 8 && !is_floating(type);
    if (!rare && size.voxels() * channels * bytes_of(type) == payload) add().type = type;
  }
  const std::uint64_t value_bytes = bytes_of(*wanted.type);
  const std::uint64_t row = size.x * channels * value_bytes, slice = row * size.y, whole = slice * size.z;
  const std::uint64_t one_channel = whole / channels;
  if (payload != whole && payload % one_channel == 0 && payload / one_channel <= 4) {
    add().channels = payload / one_channel;
  }
  for (const auto side : {&Size3::z, &Size3::y, &Size3::x}) {
    const std::uint64_t layer = whole / size.*side;
    if (payload == whole || payload % layer != 0) continue;
    (*add().size).*side = payload / layer;
    break;
  }
  if (payload > whole) {
    if (payload % (size.y * size.z) == 0) add().row_pitch = payload / (size.y * size.z);
    add().offset = wanted.offset.value_or(0) + payload - whole;
    add().trailer = wanted.trailer.value_or(0) + payload - whole;
  }
  if (margins > 0 && found == whole) {
    RawOptions& bare = add();
    bare.offset = bare.trailer = std::nullopt;
  }
  return layouts;
}

std::uint64_t checked_pitch(const std::filesystem::path& path, std::string_view what,
                            std::optional<std::uint64_t> pitch, std::uint64_t packed, std::uint64_t count) {
  const std::uint64_t chosen = pitch.value_or(packed);
  if (chosen < packed) {
    need_layout(path, fmt::format("The {0} pitch of {1} bytes is less than one {0}, which takes {2}.", what,
                                  grouped(chosen), grouped(packed)));
  }
  if (chosen > max_stored_bytes / count) {
    need_layout(path, fmt::format("The {} pitch of {} bytes is impossible.", what, grouped(chosen)));
  }
  return chosen;
}

}  // namespace

std::optional<Compression> compression_of_raw(const File& file) {
  return is_named_compressed(file.path()) ? compression_of(file) : std::nullopt;
}

std::shared_ptr<const Bytes> raw_bytes(const std::filesystem::path& path, const Progress& progress) {
  auto file = std::make_shared<File>(path);
  if (file->size() == 0) refuse(path, "The file is empty (0 bytes).");
  const std::optional<Compression> compression = compression_of_raw(*file);
  return compression ? decompress_whole(*file, 0, *compression, progress) : file;
}

StoredVolume lay_out_raw(const std::filesystem::path& path, const RawOptions& layout) {
  StoredVolume volume{
      .info = {.format = "raw", .size = *layout.size, .channels = layout.channels.value_or(1)},
      .type = stored_type(*layout.type),
      .order = layout.endian.value_or(std::endian::little),
      .offset = layout.offset.value_or(0),
      .files = {path}};
  volume.set_packed("cxyzt", path);
  const Size3 size = volume.info.size;
  Strides& strides = volume.strides;
  strides.y = checked_pitch(path, "row", layout.row_pitch, strides.y, size.y);
  strides.z = checked_pitch(path, "slice", layout.slice_pitch, strides.y * size.y, size.z);
  return volume;
}

StoredVolume describe_raw(const std::filesystem::path& path, std::uint64_t found, const RawOptions& given) {
  RawOptions layout = with_name_hints(given, path.filename().string(), found);
  if (!layout.size) {
    need_layout(path,
                fmt::format("The file ({} bytes) has no header that Pitchlight knows, and its name gives no "
                            "size. Give its layout, as in --size 256x256x128 --type uint16.",
                            grouped(found)));
  }
  const bool typed = layout.type.has_value();
  layout.type = layout.type.value_or(VoxelType::uint8);

  StoredVolume volume = lay_out_raw(path, layout);
  const Size3 size = volume.info.size;
  const Strides strides = volume.strides;
  const std::uint64_t row_bytes = strides.x * size.x;

  // The padding after the last row may be there or not.
  const std::uint64_t margins = checked_sum(volume.offset, layout.trailer.value_or(0));
  const std::uint64_t expected = checked_sum(margins, strides.z * size.z);
  const std::uint64_t to_last_slice = expected - strides.z;
  if (found == expected || found == to_last_slice + strides.y * size.y ||
      found == to_last_slice + strides.y * (size.y - 1) + row_bytes) {
    return volume;
  }
  need_layout(
      path,
      fmt::format("{} for {} {}: expected {} bytes, found {}.",
                  found < expected ? "The file is too short" : "The file is too long", to_string(size),
                  typed ? name_of(*layout.type) : "with no type given, taken as uint8", grouped(expected),
                  grouped(found)),
      fitting_layouts(layout, found));
}

std::string as_flags(const RawOptions& layout) {
  std::string flags;
  if (layout.size) flags += " --size " + to_string(*layout.size);
  if (layout.type) flags += fmt::format(" --type {}", name_of(*layout.type));
  if (layout.endian == std::endian::big) flags += " --endian big";
  const auto add = [&](std::string_view name, std::optional<std::uint64_t> value, std::uint64_t usual) {
    if (value.value_or(usual) != usual) flags += fmt::format(" --{} {}", name, *value);
  };
  add("offset", layout.offset, 0);
  add("trailer", layout.trailer, 0);
  add("channels", layout.channels, 1);
  add("row-pitch", layout.row_pitch, 0);
  add("slice-pitch", layout.slice_pitch, 0);
  return std::string(trimmed(flags));
}

}  // namespace pitchlight::io
