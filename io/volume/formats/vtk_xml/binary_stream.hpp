#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "io/volume/data/bytes.hpp"

namespace pitchlight::io::vtk {

// Bytes in order, from a file or from its XML. VTK starts base64 afresh after an array's counts, so padding
// can come in the middle, which the libraries' decoders take for the end or skip.
class BinaryStream {
 public:
  BinaryStream(std::filesystem::path path, std::string_view base64);  // The text must outlive this.
  BinaryStream(std::filesystem::path path, std::uint64_t offset, bool base64);

  void read(std::span<std::byte> out);  // Throws InputError where they end first.

  std::uint64_t most_left() const;
  std::uint64_t position() const { return position_; }  // In a file of raw bytes.

 private:
  void decode(std::span<std::byte> out);

  std::filesystem::path path_;
  std::optional<File> file_;
  bool base64_ = true;
  std::uint64_t position_ = 0;  // In the file, of what follows text_.
  std::string window_;
  std::string_view text_;  // Yet to be decoded: the rest of window_, or of the XML.
  std::uint32_t bits_ = 0, bit_count_ = 0;
};

}  // namespace pitchlight::io::vtk
