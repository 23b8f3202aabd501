#include "io/volume/data/compressed_file.hpp"

#include <cstring>
#include <utility>

#include "io/base/limits.hpp"
#include "io/base/text.hpp"

namespace pitchlight::io {
namespace {

std::string next_text(Decompressor& data, std::uint64_t count) {
  std::string text(count, '\0');
  text.resize(data.read(std::as_writable_bytes(std::span(text))));
  return text;
}

}  // namespace

CompressedFile::CompressedFile(const File& file, Compression compression)
    : path_(file.path()), compression_(compression) {
  constexpr std::uint64_t start_bytes = 256 << 10, step_bytes = 64 << 20;
  Decompressor data(file, 0, compression);
  start_ = next_text(data, start_bytes);
  size_ = start_.size();
  for (std::uint64_t more = step_bytes; more == step_bytes;) {
    size_ += more = data.skip(step_bytes);
    if (more == step_bytes) require_memory(size_, path_);
  }
}

void CompressedFile::read(std::uint64_t offset, std::span<std::byte> out) const {
  if (offset + out.size() <= start_.size()) {
    std::memcpy(out.data(), start_.data() + offset, out.size());
    return;
  }
  std::unique_lock lock(mutex_);
  if (!whole_) {
    auto whole = std::make_unique<Buffer>(size_, path_);
    if (const File file(path_); Decompressor(file, 0, compression_).read(whole->span()) != size_)
      refuse(path_, "The file changed while it was being read.");
    whole_ = std::move(whole);
  }
  lock.unlock();
  whole_->read(offset, out);
}

void CompressedFile::forget() {
  std::string().swap(start_);
  whole_.reset();
}

std::string start_of_content(const File& file, std::uint64_t count) {
  const std::optional<Compression> compression = compression_of(file);
  if (!compression) return file.text(0, count);
  Decompressor data(file, 0, *compression);
  return next_text(data, count);
}

}  // namespace pitchlight::io
