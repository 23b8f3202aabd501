#include "io/volume/zarr/codecs.hpp"

#include <blosc.h>
#include <bzlib.h>
#include <fmt/core.h>
#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>
#include <lz4.h>
#include <zstd.h>

#include <algorithm>
#include <array>
#include <climits>
#include <cstring>
#include <new>
#include <string_view>

#include "io/volume/data/byte_order.hpp"
#include "render/base/errors.hpp"
#include "render/base/quantities.hpp"

namespace pitchlight::io::zarr {
namespace {

using In = std::span<const std::byte>;
using Out = std::span<std::byte>;

[[noreturn]] void corrupt(std::string_view codec) {
  throw InputError(fmt::format("is corrupt or cut short: {} cannot decode it.", codec));
}

void check_claim(std::uint64_t claimed, Out out) {
  if (claimed <= out.size()) return;
  throw InputError(fmt::format("claims to hold {} bytes, but its shape has room for {}.", grouped(claimed),
                               grouped(out.size())));
}

std::uint32_t little_uint32(In bytes) {
  return number_at<std::uint32_t>({reinterpret_cast<const char*>(bytes.data()), bytes.size()}, 0);
}

// The C libraries take their input as if they might change it.
template <class Byte>
Byte* as_c_input(In in) {
  return reinterpret_cast<Byte*>(const_cast<std::byte*>(in.data()));  // NOLINT(*-const-cast)
}

std::size_t from_blosc(In in, Out out) {
  std::size_t claimed = 0;
  if (in.size() >= BLOSC_MIN_HEADER_LENGTH) check_claim(little_uint32(in.subspan(4)), out);
  if (blosc_cbuffer_validate(in.data(), in.size(), &claimed) != 0) corrupt("Blosc");
  const int bytes = blosc_decompress_ctx(in.data(), out.data(), out.size(), 1);
  if (bytes <= 0) corrupt("Blosc");
  return static_cast<std::size_t>(bytes);
}

std::size_t from_zstd(In in, Out out) {
  thread_local const std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> context(ZSTD_createDCtx(),
                                                                                  ZSTD_freeDCtx);
  if (!context) throw std::bad_alloc();
  const std::uint64_t claimed = ZSTD_getFrameContentSize(in.data(), in.size());
  if (claimed < ZSTD_CONTENTSIZE_ERROR) check_claim(claimed, out);
  const std::size_t bytes = ZSTD_decompressDCtx(context.get(), out.data(), out.size(), in.data(), in.size());
  if (ZSTD_isError(bytes) != 0) corrupt("zstd");
  return bytes;
}

std::size_t from_deflate(In in, Out out, bool gzip) {
  thread_local const auto state = std::make_unique<inflate_state>();
  std::size_t done = 0;
  do {  // A gzip file may be several, end to end.
    isal_inflate_init(state.get());
    state->crc_flag = gzip ? ISAL_GZIP : ISAL_ZLIB;
    state->next_in = as_c_input<std::uint8_t>(in);
    state->avail_in = static_cast<std::uint32_t>(in.size());
    state->next_out = reinterpret_cast<std::uint8_t*>(out.data() + done);
    state->avail_out = static_cast<std::uint32_t>(out.size() - done);
    if (isal_inflate(state.get()) != ISAL_DECOMP_OK || state->block_state != ISAL_BLOCK_FINISH)
      corrupt(gzip ? "gzip" : "zlib");
    done = out.size() - state->avail_out;
    in = in.last(state->avail_in);
  } while (gzip && !in.empty() && done < out.size());
  return done;
}

std::size_t from_bzip2(In in, Out out) {
  auto bytes = static_cast<unsigned>(out.size());
  if (BZ2_bzBuffToBuffDecompress(reinterpret_cast<char*>(out.data()), &bytes, as_c_input<char>(in),
                                 static_cast<unsigned>(in.size()), 0, 0) != BZ_OK)
    corrupt("bzip2");
  return bytes;
}

// Numcodecs puts the decoded size before one block.
std::size_t from_lz4(In in, Out out) {
  if (in.size() < 4 || in.size() > INT_MAX) corrupt("LZ4");
  check_claim(little_uint32(in), out);
  const int bytes = LZ4_decompress_safe(as_c_input<char>(in) + 4, reinterpret_cast<char*>(out.data()),
                                        static_cast<int>(in.size() - 4),
                                        static_cast<int>(std::min<std::size_t>(out.size(), INT_MAX)));
  if (bytes < 0) corrupt("LZ4");
  return static_cast<std::size_t>(bytes);
}

In without_checksum(In in) {
  if (in.size() < checksum_bytes) throw InputError("is cut short: it has no room for its checksum.");
  const In data = in.first(in.size() - checksum_bytes);
  constexpr std::size_t step = 1 << 30;  // The library counts in int.
  std::uint32_t sum = UINT32_MAX;
  for (std::size_t at = 0; at < data.size(); at += step) {
    sum = crc32_iscsi(as_c_input<unsigned char>(data.subspan(at)),
                      static_cast<int>(std::min(step, data.size() - at)), sum);
  }
  if (~sum != little_uint32(in.last(checksum_bytes)))
    throw InputError("is corrupt or cut short: it fails its crc32c checksum.");
  return data;
}

std::size_t from_shuffle(In in, Out out, std::uint64_t width) {
  check_claim(in.size(), out);
  const std::size_t count = in.size() / width;
  for (std::size_t byte = 0; byte < width; ++byte) {
    for (std::size_t i = 0; i < count; ++i) out[i * width + byte] = in[byte * count + i];
  }
  return count * width;
}

std::size_t from_delta(In in, Out out, const Codec& codec) {
  check_claim(in.size(), out);
  const std::size_t width = codec.value_bytes, bytes = in.size() / width * width;
  const auto place = [&](std::size_t byte) {
    return codec.order == std::endian::big ? width - 1 - byte : byte;
  };
  std::uint64_t sum = 0;
  for (std::size_t at = 0; at < bytes; at += width) {
    for (std::size_t byte = 0; byte < width; ++byte) {
      sum += std::to_integer<std::uint64_t>(in[at + place(byte)]) << 8 * byte;
      out[at + place(byte)] = static_cast<std::byte>(sum >> 8 * byte);
    }
  }
  return bytes;
}

std::size_t undo(const Codec& codec, In in, Out out) {
  switch (codec.kind) {
    case Codec::Kind::blosc:
      return from_blosc(in, out);
    case Codec::Kind::zstd:
      return from_zstd(in, out);
    case Codec::Kind::gzip:
    case Codec::Kind::zlib:
      return from_deflate(in, out, codec.kind == Codec::Kind::gzip);
    case Codec::Kind::bzip2:
      return from_bzip2(in, out);
    case Codec::Kind::lz4:
      return from_lz4(in, out);
    case Codec::Kind::shuffle:
      return from_shuffle(in, out, codec.value_bytes);
    default:
      return from_delta(in, out, codec);
  }
}

}  // namespace

std::span<std::byte> Workspace::room(std::uint64_t bytes) {
  if (bytes > bytes_ || !memory_) {
    const std::uint64_t ample = bytes + bytes / 4;
    memory_ = std::make_unique_for_overwrite<std::byte[]>(ample);  // NOLINT(*-avoid-c-arrays)
    bytes_ = ample;
  }
  return {memory_.get(), bytes};
}

void Workspace::trim() {
  constexpr std::uint64_t worth_keeping = 8 << 20;
  if (bytes_ > worth_keeping) *this = {};
}

std::uint64_t most_encoded_bytes(std::uint64_t decoded_bytes) {
  return decoded_bytes + decoded_bytes / 2 + (64 << 10);
}

void decode(const Codecs& codecs, In encoded, Out out) {
  thread_local std::array<Workspace, 2> between;
  std::size_t turn = 0;
  for (std::size_t i = codecs.size(); i-- > 0;) {
    if (codecs[i].kind == Codec::Kind::crc32c) {
      encoded = without_checksum(encoded);
    } else {
      const Out target = i == 0 ? out : between.at(turn++ % 2).room(most_encoded_bytes(out.size()));
      encoded = target.first(undo(codecs[i], encoded, target));
    }
  }
  if (encoded.size() != out.size()) {
    throw InputError(
        fmt::format("holds {} bytes, but its shape needs {}.", grouped(encoded.size()), grouped(out.size())));
  }
  if (encoded.data() != out.data()) std::memcpy(out.data(), encoded.data(), out.size());
  for (Workspace& workspace : between) workspace.trim();
}

}  // namespace pitchlight::io::zarr
