#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "io/volume/data/decompress.hpp"
#include "io/volume/formats/formats.hpp"

namespace pitchlight::io::vtk {

// Goes once through a file, compressed or not, in which lines of text lie between arrays of any size.
class Cursor {
 public:
  explicit Cursor(const Input& input);

  std::uint64_t position() const { return position_; }

  // Up to `count` bytes, fewer at the end of the file. Valid until the next call of any function.
  std::string_view peek(std::size_t count);

  // Without the blanks around it, and empty at the end. Throws InputError once all the lines are together
  // longer than a header may be.
  std::optional<std::string> line();

  void skip(std::uint64_t bytes);  // Perhaps past the end.

  // Passes `count` values written as text, and any more numbers that follow them.
  void skip_text_values(std::uint64_t count);

 private:
  File file_;
  std::optional<Decompressor> inflated_;
  std::string buffer_;
  std::size_t used_ = 0;  // Of buffer_, by what comes before position_.
  std::uint64_t position_ = 0, line_bytes_ = 0;
  char line_end_ = '\n';
};

}  // namespace pitchlight::io::vtk
