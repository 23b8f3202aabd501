#include "io/volume/formats/vtk/cursor.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <span>

#include "io/base/text.hpp"
#include "io/volume/data/text_values.hpp"
#include "io/volume/formats/text_header.hpp"
#include "render/base/quantities.hpp"

namespace pitchlight::io::vtk {
namespace {

constexpr std::size_t block_bytes = std::size_t{64} << 10, glance_bytes = 1024;

}  // namespace

Cursor::Cursor(const Input& input) : file_(input.path), line_end_(Lines(input.head).line_end()) {
  if (input.compression) inflated_.emplace(file_, 0, *input.compression);
}

std::string_view Cursor::peek(std::size_t count) {
  if (buffer_.size() - used_ < count) {
    buffer_.erase(0, used_);
    used_ = 0;
    const std::size_t held = buffer_.size(), wanted = std::max(count, block_bytes);
    if (inflated_) {
      buffer_.resize(held + wanted);
      buffer_.resize(held + inflated_->read(std::as_writable_bytes(std::span(buffer_).subspan(held))));
    } else {
      buffer_ += file_.text(position_ + held, wanted);
    }
  }
  return std::string_view(buffer_).substr(used_, count);
}

std::optional<std::string> Cursor::line() {
  if (peek(1).empty()) return std::nullopt;
  std::string text;
  for (std::string_view piece; !text.ends_with(line_end_) && !(piece = peek(glance_bytes)).empty();) {
    piece = piece.substr(0, std::min(piece.find(line_end_), piece.size()) + 1);
    text += piece;
    skip(piece.size());
    line_bytes_ += piece.size();
    if (line_bytes_ > max_header_bytes) {
      refuse(file_.path(),
             fmt::format("The header is longer than the limit of {}.", binary_size(max_header_bytes)));
    }
  }
  return std::string(trimmed(text));
}

void Cursor::skip(std::uint64_t bytes) {
  position_ = checked_sum(position_, bytes);
  const std::uint64_t held = std::min<std::uint64_t>(bytes, buffer_.size() - used_);
  used_ += held;
  if (inflated_ && bytes > held) inflated_->skip(bytes - held);
}

void Cursor::skip_text_values(std::uint64_t count) {
  bool in_value = false;
  for (std::string_view block; count > 0 && !(block = peek(glance_bytes)).empty();) {
    std::size_t at = 0;
    for (; at < block.size() && count > 0; ++at) {
      const bool was_in_value = in_value;
      in_value = !separates_values(block[at]);
      if (was_in_value && !in_value) --count;
    }
    skip(at);
  }
  // A decimal comma has counted as the end of a value. Every line that is not values has some other letter.
  for (std::string_view rest; !(rest = peek(glance_bytes)).empty(); skip(rest.size())) {
    rest = rest.substr(0, std::min(rest.find(line_end_), rest.size()) + 1);
    if (rest.find_first_not_of("0123456789 \t\r\n+-.,;eEnNaAiIfF") != std::string_view::npos) return;
  }
}

}  // namespace pitchlight::io::vtk
