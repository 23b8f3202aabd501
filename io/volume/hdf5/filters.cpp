#include "io/volume/hdf5/filters.hpp"

#include <blosc.h>
#include <isa-l/igzip_lib.h>
#include <liblzf/lzf.h>
#include <lz4.h>
#include <zstd.h>

#include <algorithm>
#include <array>
#include <bit>
#include <climits>
#include <cstdint>
#include <cstring>
#include <memory>
#include <optional>
#include <vector>

#include "io/volume/data/byte_order.hpp"

namespace pitchlight::io::hdf5 {
namespace {

using In = std::span<const std::byte>;
using Out = std::span<std::byte>;
using Size = std::optional<std::size_t>;  // Of what was written. Empty for corrupt input.

constexpr std::size_t checksum_bytes = 4;

template <class Number>
Number take_number(In& in, std::endian order = std::endian::big) {
  const auto number = number_at<Number>({reinterpret_cast<const char*>(in.data()), in.size()}, 0, order);
  in = in.subspan(std::min(in.size(), sizeof number));
  return number;
}

Size copy(In in, Out out) {
  if (in.size() > out.size()) return std::nullopt;
  std::ranges::copy(in, out.begin());
  return in.size();
}

// Over big-endian words. HDF5's sums run from 1 to 65,535, unless every word is 0.
std::uint32_t fletcher32(In in) {
  std::uint64_t sum = 0, sum_of_sums = 0;
  const auto folded = [](std::uint64_t total) { return total == 0 ? 0 : (total - 1) % 65535 + 1; };
  while (!in.empty()) {
    const In run = in.first(std::min<std::size_t>(in.size(), 1 << 20));
    for (std::size_t at = 0; at < run.size(); at += 2) {
      sum += std::to_integer<unsigned>(run[at]) << 8 |
             (at + 1 < run.size() ? std::to_integer<unsigned>(run[at + 1]) : 0);
      sum_of_sums += sum;
    }
    sum = folded(sum);
    sum_of_sums = folded(sum_of_sums);
    in = in.subspan(run.size());
  }
  return static_cast<std::uint32_t>(sum_of_sums << 16 | sum);
}

bool take_checksum(In& in) {
  if (in.size() < checksum_bytes) return false;
  In end = in.last(checksum_bytes);
  in = in.first(in.size() - checksum_bytes);
  return take_number<std::uint32_t>(end, std::endian::little) == fletcher32(in);
}

Size inflate(In in, Out out) {
  const auto state = std::make_unique_for_overwrite<inflate_state>();
  isal_inflate_init(state.get());
  state->crc_flag = ISAL_ZLIB;
  state->next_in = reinterpret_cast<std::uint8_t*>(const_cast<std::byte*>(in.data()));
  state->avail_in = static_cast<std::uint32_t>(in.size());
  state->next_out = reinterpret_cast<std::uint8_t*>(out.data());
  state->avail_out = static_cast<std::uint32_t>(out.size());
  if (isal_inflate(state.get()) != ISAL_DECOMP_OK || state->block_state != ISAL_BLOCK_FINISH)
    return std::nullopt;
  return state->total_out;
}

template <std::size_t Width>
void interleave(const std::byte* planes, std::size_t count, std::byte* out) {
  for (std::size_t i = 0; i < count; ++i) {
    for (std::size_t part = 0; part < Width; ++part) out[i * Width + part] = planes[part * count + i];
  }
}

// The first bytes of all values come first, then the second ones, and so on.
Size unshuffle(In in, std::size_t width, Out out) {
  if (in.size() > out.size() || !std::has_single_bit(width) || width > 8) return std::nullopt;
  const std::size_t count = in.size() / width;
  constexpr std::array by_width{interleave<1>, interleave<2>, interleave<4>, interleave<8>};
  by_width.at(std::countr_zero(width))(in.data(), count, out.data());
  copy(in.subspan(count * width), out.subspan(count * width));
  return in.size();
}

Size decode_lz4(In in, Out out) {
  if (std::max(in.size(), out.size()) > INT_MAX) return std::nullopt;
  const int size =
      LZ4_decompress_safe(reinterpret_cast<const char*>(in.data()), reinterpret_cast<char*>(out.data()),
                          static_cast<int>(in.size()), static_cast<int>(out.size()));
  return size < 0 ? std::nullopt : Size(size);
}

Size decode_zstd(In in, Out out) {
  const std::size_t size = ZSTD_decompress(out.data(), out.size(), in.data(), in.size());
  return ZSTD_isError(size) != 0 ? std::nullopt : Size(size);
}

Size decode_blosc(In in, Out out) {
  std::size_t size = 0;
  if (blosc_cbuffer_validate(in.data(), in.size(), &size) != 0 || size > out.size()) return std::nullopt;
  const int done = blosc_decompress_ctx(in.data(), out.data(), size, 1);
  return done < 0 ? std::nullopt : Size(done);
}

// A block follows its length. Empty where it is cut short.
In take_block(In& in) {
  const std::size_t size = take_number<std::uint32_t>(in);
  const In block = in.first(size <= in.size() ? size : 0);
  in = in.subspan(block.size());
  return block;
}

// The whole length and a block's, and then the blocks. One that would not shrink is stored as it is.
Size decode_lz4_blocks(In in, Out out) {
  const std::uint64_t total = take_number<std::uint64_t>(in), step = take_number<std::uint32_t>(in);
  if (total > out.size() || step == 0) return std::nullopt;
  for (std::uint64_t at = 0; at < total; at += step) {
    const Out part = out.subspan(at, std::min(step, total - at));
    const In block = take_block(in);
    if ((block.size() == part.size() ? copy : decode_lz4)(block, part) != part.size()) return std::nullopt;
  }
  return total;
}

// `in` has a row for each bit of a value, in which that bit of eight values fills a byte.
void unshuffle_bits(In in, std::size_t width, Out out) {
  const std::size_t row_bytes = in.size() / width / 8;
  for (std::size_t group = 0; group < row_bytes; ++group) {
    for (std::size_t part = 0; part < width; ++part) {
      std::uint64_t square = 0;
      for (std::size_t bit = 0; bit < 8; ++bit)
        square |= std::to_integer<std::uint64_t>(in[(8 * part + bit) * row_bytes + group]) << 8 * bit;
      // Transposes 8 by 8 bits, by swapping corners of 1, 2 and 4 bits a side.
      const auto swap_corners = [&square](int distance, std::uint64_t corners) {
        const std::uint64_t change = (square ^ square >> distance) & corners;
        square ^= change ^ change << distance;
      };
      swap_corners(7, 0x00aa'00aa'00aa'00aa);
      swap_corners(14, 0x0000'cccc'0000'cccc);
      swap_corners(28, 0x0000'0000'f0f0'f0f0);
      for (std::size_t value = 0; value < 8; ++value)
        out[(8 * group + value) * width + part] = static_cast<std::byte>(square >> 8 * value);
    }
  }
}

// Its settings are two of a version, the bytes of a value, the values in a block, and the codec.
Size decode_bitshuffle(In in, const Filter& filter, Out out) {
  constexpr std::uint32_t with_lz4 = 2, with_zstd = 3;
  const std::uint64_t width = filter.settings[2], codec = filter.settings[4];
  if (width == 0 || (codec != 0 && codec != with_lz4 && codec != with_zstd)) return std::nullopt;
  const std::uint64_t total = codec == 0 ? in.size() : take_number<std::uint64_t>(in);
  std::uint64_t step = codec == 0 ? filter.settings[3] * width : take_number<std::uint32_t>(in);
  if (step == 0) step = std::max<std::uint64_t>(8192 / width / 8 * 8, 128) * width;
  if (total > out.size() || step % (8 * width) != 0) return std::nullopt;
  const std::uint64_t shuffled = total - total % (8 * width);  // The last few values are left as they are.
  std::vector<std::byte> rows;
  for (std::uint64_t at = 0; at < shuffled; at += step) {
    rows.resize(std::min(step, shuffled - at));
    const Size size = codec == 0 ? copy(in.subspan(at, rows.size()), rows)
                                 : (codec == with_lz4 ? decode_lz4 : decode_zstd)(take_block(in), rows);
    if (size != rows.size()) return std::nullopt;
    unshuffle_bits(rows, width, out.subspan(at));
  }
  if (in.size() < total - shuffled) return std::nullopt;
  copy(in.last(total - shuffled), out.subspan(shuffled));
  return total;
}

Size undo(const Filter& filter, In in, Out out) {
  if (std::max(in.size(), out.size()) > UINT32_MAX) return std::nullopt;
  switch (filter.id) {
    case FilterId::deflate:
      return inflate(in, out);
    case FilterId::shuffle:
      return unshuffle(in, filter.settings[0], out);
    case FilterId::lzf:
      return lzf_decompress(in.data(), static_cast<unsigned>(in.size()), out.data(),
                            static_cast<unsigned>(out.size()));
    case FilterId::blosc:
      return decode_blosc(in, out);
    case FilterId::lz4:
      return decode_lz4_blocks(in, out);
    case FilterId::bitshuffle:
      return decode_bitshuffle(in, filter, out);
    case FilterId::zstd:
      return decode_zstd(in, out);
    default:
      return std::nullopt;
  }
}

}  // namespace

Unfiltered undo_filters(std::span<const Filter> filters, In stored, Out out) {
  std::vector<std::byte> held;
  for (std::size_t i = filters.size(); i-- > 0;) {
    if (filters[i].id == FilterId::fletcher32) {
      if (!take_checksum(stored)) return Unfiltered::wrong_checksum;
      continue;
    }
    if (stored.empty()) return Unfiltered::corrupt;
    if (i == 0) return undo(filters[i], stored, out) == out.size() ? Unfiltered::whole : Unfiltered::corrupt;
    // An earlier filter may have made the data a little longer.
    std::vector<std::byte> next(out.size() + out.size() / 64 + 256);
    const Size size = undo(filters[i], stored, next);
    if (!size) return Unfiltered::corrupt;
    held = std::move(next);
    stored = In(held).first(*size);
  }
  return copy(stored, out) == out.size() ? Unfiltered::whole : Unfiltered::corrupt;
}

}  // namespace pitchlight::io::hdf5
