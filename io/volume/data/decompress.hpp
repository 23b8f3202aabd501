#pragma once

#include <memory>
#include <optional>
#include <string_view>

#include "io/volume/data/bytes.hpp"
#include "render/base/progress.hpp"

namespace pitchlight::io {

enum class Compression {
  deflate,       // In a gzip or a zlib wrapper.
  bare_deflate,  // With no wrapper, and so no checksum.
  bzip2
};

// Decodes the compressed streams that lie end to end in `file` from `offset` on, verifying their checksums.
// Throws InputError where they are corrupt or cut short.
class Decompressor {
 public:
  Decompressor(const File& file, std::uint64_t offset, Compression compression, Progress progress = {});
  ~Decompressor();

  // Both return the bytes decoded, which are fewer than asked for only at the end of the data.
  std::uint64_t read(std::span<std::byte> out);
  std::uint64_t skip(std::uint64_t count);

  class Stream;

 private:
  bool start_stream();

  const File& file_;
  std::uint64_t position_;  // In the file, of the byte after pending_.
  Compression compression_;
  Progress progress_;
  std::vector<std::byte> input_;
  std::span<std::byte> pending_;
  std::unique_ptr<Stream> stream_;
  bool first_stream_ = true;
};

// All that the streams hold, where nothing says how much that is. Stops with OutOfMemory once it is too much.
std::shared_ptr<const Bytes> decompress_whole(const File& file, std::uint64_t offset, Compression compression,
                                              const Progress& progress = {});

bool has_gzip_signature(std::string_view start);

// Of a file that is in gzip or bzip2 as a whole. Empty for any other.
std::optional<Compression> compression_of(const File& file);

}  // namespace pitchlight::io
