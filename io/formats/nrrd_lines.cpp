#include "io/formats/nrrd_lines.hpp"

#include "io/folder.hpp"
#include "io/text.hpp"

namespace pitchlight::io {

std::optional<NrrdLines> NrrdLines::of(const Input& input) {
  NrrdLines lines(input.head, true);  // Blank lines may precede the magic in either kind.
  const std::optional<std::string_view> magic = lines.next();
  if (input.gzipped || !magic || !magic->starts_with("NRRD00")) return std::nullopt;
  lines.detached_ =
      extension_of(input.path) == ".nhdr" && lower_case(input.head).find("file:") != std::string::npos;
  return lines;
}

std::optional<std::string_view> NrrdLines::next() {
  while (const auto line = lines_.next()) {
    ++number_;
    if (line->empty() && !detached_) break;
    if (!line->empty() && !line->starts_with('#')) return line;
  }
  return std::nullopt;
}

}  // namespace pitchlight::io
