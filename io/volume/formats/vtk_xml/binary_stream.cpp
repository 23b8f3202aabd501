#include "io/volume/formats/vtk_xml/binary_stream.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "io/base/text.hpp"

namespace pitchlight::io::vtk {
namespace {

constexpr std::uint8_t blank = 64, padding = 65, foreign = 66;

constexpr std::array<std::uint8_t, 256> digit_values = [] {
  std::array<std::uint8_t, 256> values{};
  values.fill(foreign);
  std::uint8_t next = 0;
  for (const char digit :
       std::string_view("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"))
    values.at(digit) = next++;
  for (const char letter : blanks) values.at(letter) = blank;
  values.at('=') = padding;
  return values;
}();

}  // namespace

BinaryStream::BinaryStream(std::filesystem::path path, std::string_view base64)
    : path_(std::move(path)), text_(base64) {}

BinaryStream::BinaryStream(std::filesystem::path path, std::uint64_t offset, bool base64)
    : path_(std::move(path)), file_(std::in_place, path_), base64_(base64), position_(offset) {}

void BinaryStream::read(std::span<std::byte> out) {
  if (base64_ || !file_) return decode(out);
  require_bytes(*file_, position_, out.size());
  file_->read(position_, out);
  position_ += out.size();
}

std::uint64_t BinaryStream::most_left() const {
  return text_.size() + (file_ ? file_->size() - std::min(position_, file_->size()) : 0);
}

void BinaryStream::decode(std::span<std::byte> out) {
  for (std::size_t done = 0; done < out.size();) {
    if (text_.empty() && file_) {
      text_ = window_ = file_->text(position_, 256 << 10);
      position_ += window_.size();
    }
    if (text_.empty()) refuse(path_, "The file is cut short: an array's base64 data stops before its end.");
    // Copies, since the compiler must assume that writing a byte changes any member.
    const std::string_view text = text_;
    std::uint32_t bits = bits_, count = bit_count_;
    std::size_t used = 0;
    for (; used < text.size() && done < out.size(); ++used) {
      const std::uint8_t value = digit_values[static_cast<std::uint8_t>(text[used])];
      if (value == foreign) refuse(path_, "An array's base64 data is corrupt, or stops before its end.");
      if (value == padding) count = 0;
      if (value >= blank) continue;
      bits = bits << 6 | value;
      count += 6;
      if (count < 8) continue;
      count -= 8;
      out[done++] = static_cast<std::byte>(bits >> count);
    }
    bits_ = bits;
    bit_count_ = count;
    text_.remove_prefix(used);
  }
}

}  // namespace pitchlight::io::vtk
