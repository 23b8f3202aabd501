#include "io/volume/data/decompress.hpp"

#include <bzlib.h>
#include <isa-l/igzip_lib.h>

#include <algorithm>
#include <new>
#include <utility>

#include "io/base/limits.hpp"
#include "io/base/text.hpp"

namespace pitchlight::io {

class Decompressor::Stream {
 public:
  enum class State { going, finished, corrupt };

  Stream() = default;
  Stream(const Stream&) = delete;
  Stream& operator=(const Stream&) = delete;
  virtual ~Stream() = default;

  // Shortens both spans from the front, by what was used of them.
  virtual State decode(std::span<std::byte>& in, std::span<std::byte>& out) = 0;
};

namespace {

constexpr std::uint64_t input_bytes = std::uint64_t{256} << 10;
constexpr std::uint64_t step_bytes = std::uint64_t{4} << 20;  // Decoded between looks at the stop token.

// ISA-L rather than zlib, because inflating is nearly all of the time that a .nii.gz takes to open.
class DeflateStream final : public Decompressor::Stream {
 public:
  explicit DeflateStream(std::uint32_t wrapper) {
    isal_inflate_init(&state_);
    state_.crc_flag = wrapper;
  }

  State decode(std::span<std::byte>& in, std::span<std::byte>& out) override {
    state_.next_in = reinterpret_cast<std::uint8_t*>(in.data());
    state_.avail_in = static_cast<std::uint32_t>(in.size());
    state_.next_out = reinterpret_cast<std::uint8_t*>(out.data());
    state_.avail_out = static_cast<std::uint32_t>(out.size());
    if (isal_inflate(&state_) != ISAL_DECOMP_OK) return State::corrupt;
    in = in.last(state_.avail_in);
    out = out.last(state_.avail_out);
    return state_.block_state == ISAL_BLOCK_FINISH ? State::finished : State::going;
  }

 private:
  inflate_state state_{};
};

class Bzip2Stream final : public Decompressor::Stream {
 public:
  Bzip2Stream() {
    if (BZ2_bzDecompressInit(&state_, 0, 0) != BZ_OK) throw std::bad_alloc();
  }
  ~Bzip2Stream() override { BZ2_bzDecompressEnd(&state_); }

  State decode(std::span<std::byte>& in, std::span<std::byte>& out) override {
    state_.next_in = reinterpret_cast<char*>(in.data());
    state_.avail_in = static_cast<unsigned>(in.size());
    state_.next_out = reinterpret_cast<char*>(out.data());
    state_.avail_out = static_cast<unsigned>(out.size());
    const int status = BZ2_bzDecompress(&state_);
    in = in.last(state_.avail_in);
    out = out.last(state_.avail_out);
    if (status == BZ_STREAM_END) return State::finished;
    return status == BZ_OK ? State::going : State::corrupt;
  }

 private:
  bz_stream state_{};
};

}  // namespace

Decompressor::Decompressor(const File& file, std::uint64_t offset, Compression compression, Progress progress)
    : file_(file),
      position_(offset),
      compression_(compression),
      progress_(std::move(progress)),
      input_(input_bytes) {}

Decompressor::~Decompressor() = default;

// Parallel compressors write many streams. Anything else after the first one is padding.
bool Decompressor::start_stream() {
  position_ -= pending_.size();
  pending_ = {};
  const std::string start = file_.text(position_, 4);
  const bool first = std::exchange(first_stream_, false);
  if (compression_ == Compression::bzip2) {
    if (first || start.starts_with("BZh")) stream_ = std::make_unique<Bzip2Stream>();
  } else if (compression_ == Compression::deflate && has_gzip_signature(start)) {
    stream_ = std::make_unique<DeflateStream>(ISAL_GZIP);
  } else if (first) {
    stream_ =
        std::make_unique<DeflateStream>(compression_ == Compression::deflate ? ISAL_ZLIB : ISAL_DEFLATE);
  }
  return stream_ != nullptr;
}

std::uint64_t Decompressor::read(std::span<std::byte> out) {
  std::uint64_t done = 0;
  while (done < out.size() && (stream_ || start_stream())) {
    if (pending_.empty() && position_ < file_.size()) {
      pending_ = std::span(input_).first(std::min(input_bytes, file_.size() - position_));
      file_.read(position_, pending_);
      position_ += pending_.size();
    }
    progress_.advance(static_cast<double>(position_) /
                      static_cast<double>(std::max(position_, file_.size()) + 1));
    const bool starved = pending_.empty();
    const std::uint64_t asked = std::min(step_bytes, out.size() - done);
    std::span<std::byte> room = out.subspan(done, asked);
    const Stream::State state = stream_->decode(pending_, room);
    done += asked - room.size();
    if (state == Stream::State::corrupt) refuse(file_.path(), "The compressed data is corrupt.");
    if (state == Stream::State::finished) {
      stream_.reset();
    } else if (starved && room.size() == asked) {
      refuse(file_.path(), "The file is cut short: its compressed data stops before its end.");
    }
  }
  return done;
}

std::uint64_t Decompressor::skip(std::uint64_t count) {
  std::vector<std::byte> unwanted(std::min(count, input_bytes));
  std::uint64_t done = 0;
  while (done < count) {
    const std::uint64_t got = read(std::span(unwanted).first(std::min(count - done, input_bytes)));
    if (got == 0) break;
    done += got;
  }
  return done;
}

std::shared_ptr<const Bytes> decompress_whole(const File& file, std::uint64_t offset, Compression compression,
                                              const Progress& progress) {
  // Only decoding tells the size, as gzip keeps just its low 32 bits.
  const std::uint64_t allowance = memory_allowance();
  const std::uint64_t size =
      Decompressor(file, offset, compression, {progress.stop}).skip(allowance + step_bytes);
  auto buffer = std::make_shared<Buffer>(size, file.path());
  if (size > allowance || Decompressor(file, offset, compression, progress).read(buffer->span()) != size)
    refuse(file.path(), "The file, or the free memory, changed while it was being read.");
  return buffer;
}

bool has_gzip_signature(std::string_view start) {
  return start.starts_with("\x1f\x8b\x08");
}

std::optional<Compression> compression_of(const File& file) {
  const std::string start = file.text(0, 10);
  if (has_gzip_signature(start)) return Compression::deflate;
  // "BZh" and a digit could be voxels, so the mark of the first block must follow.
  if (start.starts_with("BZh") && start.size() == 10 && start.ends_with("1AY&SY")) return Compression::bzip2;
  return std::nullopt;
}

}  // namespace pitchlight::io
