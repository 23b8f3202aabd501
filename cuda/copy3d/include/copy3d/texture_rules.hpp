#pragma once

#include <array>

#include "copy3d/finding.hpp"
#include "copy3d/text.hpp"

// The rules for making an array and a texture on it. They need no GPU and no CUDA headers.
namespace copy3d {

// Numbered as cudaChannelFormatKind and cudaTextureAddressMode are.
enum class Number { signed_integer, unsigned_integer, floating };
enum class AddressMode { wrap, clamp, mirror, border };

struct Format {
  Number number = Number::floating;
  std::uint64_t bits = 32;  // Of each channel.
  std::uint64_t channels = 1;

  constexpr Bytes size() const { return Bytes{bits / 8 * channels}; }
  bool operator==(const Format&) const = default;
};

// cudaDeviceProp's maxTexture3D and maxTexture3DAlt. The defaults hold since compute capability 6.0.
struct ArrayLimits {
  Extent usual{Elements{16384}, 16384, 16384};
  Extent alternative{Elements{8192}, 8192, 32768};
};

struct Sampling {
  bool linear = false;                  // filterMode
  bool normalized_read = false;         // readMode
  bool normalized_coordinates = false;  // normalizedCoords
  std::array<AddressMode, 3> address{AddressMode::clamp, AddressMode::clamp, AddressMode::clamp};
};

// For cudaMalloc3DArray of a 3D array.
inline Judgement judge_array(Format format, Extent size, const ArrayLimits& limits = {}) {
  using detail::text;
  const auto refuse = [](Status status, Finding finding) {
    return Judgement{Verdict::refused, status, {std::move(finding)}};
  };
  const bool known_bits =
      format.bits == 16 || format.bits == 32 || (format.bits == 8 && format.number != Number::floating);
  if (!known_bits || (format.channels != 1 && format.channels != 2 && format.channels != 4)) {
    return refuse(Status::invalid_channel_descriptor,
                  {"channel-format", "format",
                   text("The channel format has ", format.channels, " channels of ", format.bits,
                        " bits. An array holds 1, 2 or 4 channels of 8, 16 or 32 bits."),
                   "Pad three channels to four, narrow double to float, and use cudaCreateChannelDescHalf() "
                   "for __half."});
  }
  if (size.count() == 0) {
    return refuse(Status::invalid_value, {"empty-array", "extent", text("A 3D array cannot be ", size, "."),
                                          "Make each size at least 1."});
  }
  if (!fits({}, size, limits.usual) && !fits({}, size, limits.alternative)) {
    return refuse(
        Status::invalid_value,
        {"array-too-large", "extent",
         text("The array is ", size, " elements, but the limit is ", limits.usual, ", or ",
              limits.alternative, "."),
         "Count the width in elements, not bytes. Split a volume that is still too large into bricks."});
  }
  return {};
}

// For cudaCreateTextureObject on an array with this many axes.
inline Judgement judge_texture(Format format, const Sampling& sampling, std::size_t axes = 3) {
  const bool integer = format.number != Number::floating;
  const bool can_normalize = integer && format.bits <= 16;
  if (sampling.linear && integer && !(sampling.normalized_read && can_normalize)) {
    return {
        Verdict::refused,
        Status::invalid_filter_setting,
        {{"filter-on-integers", "filterMode",
          detail::text(
              "Linear filtering needs reads that return floats, but this texture returns integers of ",
              format.bits, " bits."),
          can_normalize ? "Set readMode to cudaReadModeNormalizedFloat, or filterMode to cudaFilterModePoint."
                        : "Store the data as float, or set filterMode to cudaFilterModePoint."}}};
  }
  if (sampling.normalized_read && !can_normalize) {
    return {
        Verdict::refused,
        Status::invalid_norm_setting,
        {{"normalized-read", "readMode", "cudaReadModeNormalizedFloat is only for integers of 8 or 16 bits.",
          "Set readMode to cudaReadModeElementType."}}};
  }
  for (std::size_t axis = 0; axis < axes && !sampling.normalized_coordinates; ++axis) {
    const AddressMode mode = sampling.address.at(axis);
    if (mode != AddressMode::wrap && mode != AddressMode::mirror) continue;
    const std::string field = detail::text("addressMode[", axis, "]");
    return {
        Verdict::silently_wrong,
        Status::success,
        {{"wrap-needs-normalized", field,
          detail::text(
              field,
              mode == AddressMode::wrap ? " is wrap (also the value of a zeroed descriptor)" : " is mirror",
              ", but normalizedCoords is 0, so CUDA clamps instead."),
          "Set normalizedCoords to 1 and divide coordinates by the size, or ask for cudaAddressModeClamp.",
          false}}};
  }
  return {};
}

}  // namespace copy3d
