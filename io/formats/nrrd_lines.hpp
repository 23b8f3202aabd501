#pragma once

#include "io/formats/formats.hpp"
#include "io/formats/text_header.hpp"

namespace pitchlight::io {

// The lines of a NRRD header after its magic, less comments and blank lines. They are views of the input.
class NrrdLines {
 public:
  // Empty for a file of another kind.
  static std::optional<NrrdLines> of(const Input& input);

  std::optional<std::string_view> next();                       // Empty at the end of the header.
  std::size_t number() const { return number_; }                // Of the last line given, from 1.
  std::uint64_t position() const { return lines_.position(); }  // Of what follows it, in bytes.
  Lines& rest() { return lines_; }                              // Unfiltered, for a list of data files.

 private:
  NrrdLines(std::string_view text, bool detached) : lines_(text), detached_(detached) {}

  Lines lines_;
  bool detached_;  // No data follows, so a blank line does not end the header.
  std::size_t number_ = 0;
};

}  // namespace pitchlight::io
