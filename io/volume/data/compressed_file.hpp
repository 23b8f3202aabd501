#pragma once

#include <filesystem>
#include <memory>
#include <mutex>
#include <string>

#include "io/volume/data/decompress.hpp"

namespace pitchlight::io {

// What a file in gzip or bzip2 holds. Only its start is in memory until more is asked for, so the headers of
// a whole folder can be read without keeping the series that are not wanted.
class CompressedFile final : public Bytes {
 public:
  // Decodes the file once, to verify it and learn its length. Throws InputError or OutOfMemory.
  CompressedFile(const File& file, Compression compression);

  std::uint64_t size() const override { return size_; }
  void read(std::uint64_t offset, std::span<std::byte> out) const override;

  void forget();  // Frees the memory until the next read. Nobody may be reading.

 private:
  std::filesystem::path path_;
  Compression compression_;
  std::string start_;
  std::uint64_t size_ = 0;
  mutable std::mutex mutex_;
  mutable std::unique_ptr<Buffer> whole_;
};

// The first `count` bytes that the file holds, seen through gzip or bzip2. Fewer where it ends first.
std::string start_of_content(const File& file, std::uint64_t count);

}  // namespace pitchlight::io
