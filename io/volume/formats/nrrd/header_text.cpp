#include "io/volume/formats/nrrd/header_text.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "io/base/folder.hpp"
#include "io/base/text.hpp"
#include "io/volume/formats/data_files.hpp"

namespace pitchlight::io::nrrd {
namespace {

// Empty for a name that the specification does not have.
std::string_view field_named(std::string_view spelled) {
  static const std::vector<std::string_view> names = split(
      "dimension,type,block size,encoding,endian,content,min,max,old min,old max,data file,line skip,"
      "byte skip,number,sample units,sizes,spacings,thicknesses,axis mins,axis maxs,centers,labels,units,"
      "kinds,space,space dimension,space units,space origin,space directions,measurement frame",
      ",");
  const std::string wanted = squeezed(spelled);
  if (wanted == "centerings") return "centers";
  const auto found = std::ranges::find(names, wanted, squeezed);
  return found == names.end() ? "" : *found;
}

bool is_pair(std::string_view line) {
  return line.find(":=") < line.find(": ");
}

bool names_data_file(Lines lines) {
  while (const auto line = lines.next()) {
    if (!is_pair(*line) && squeezed(line->substr(0, line->find(':'))) == "datafile") return true;
  }
  return false;
}

// A pair spells a line break as "\n", and a backslash as two.
std::string unescaped(std::string_view value) {
  std::string text;
  for (std::size_t i = 0; i < value.size(); ++i) {
    const std::string_view two = value.substr(i, 2);
    if (two == "\\n" || two == "\\\\") ++i;
    text += two == "\\n" ? '\n' : value[i];
  }
  return text;
}

// Returns whether the header goes on.
bool read_line(std::string_view line, std::size_t number, HeaderText& header) {
  if (is_pair(line)) {
    const std::size_t sign = line.find(":=");
    header.pairs.push_back(
        {trimmed(line.substr(0, sign)), unescaped(trimmed(line.substr(sign + 2))), number});
    return true;
  }
  const std::size_t colon = line.find(':');
  if (colon == std::string_view::npos) {
    refuse(header.path,
           fmt::format("Line {} of the NRRD header is not a field: \"{}\".", number, line.substr(0, 60)));
  }
  const std::string_view spelled = line.substr(0, colon), name = field_named(spelled),
                         value = trimmed(line.substr(colon + 1));
  if (name.empty())
    refuse(header.path, fmt::format("The NRRD header has an unknown field \"{}\".", spelled.substr(0, 60)));
  const std::string_view first = header.fields.try_emplace(name, value).first->second;
  if (first != value && name != "content")
    refuse(header.path, fmt::format("The NRRD header gives \"{}\" twice, with different values.", name));
  return name != "data file" || !announces_list(value);
}

}  // namespace

std::optional<HeaderText> HeaderText::of(const Input& input) {
  Lines lines(input.head);
  std::size_t number = 0;
  std::optional<std::string_view> line;
  do {
    line = lines.next();
    ++number;
  } while (line && (line->empty() || line->starts_with('#')));
  if (input.compression || !line || !line->starts_with("NRRD00")) return std::nullopt;

  // No voxels follow a detached header, so a blank line in one that was edited by hand does not end it.
  const bool detached = extension_of(input.path) == ".nhdr" && names_data_file(lines);
  HeaderText header{.path = input.path, .rest = lines};
  while ((line = header.rest.next())) {
    ++number;
    if (line->empty() && !detached) break;
    input.check_header_end(header.rest.position());
    if (!line->empty() && !line->starts_with('#') && !read_line(*line, number, header)) break;
  }
  return header;
}

std::optional<std::string_view> HeaderText::find(std::string_view name) const {
  const auto found = fields.find(name);
  return found == fields.end() ? std::nullopt : std::optional(without_comment(found->second));
}

std::string_view HeaderText::required(std::string_view name) const {
  if (const auto value = find(name)) return *value;
  refuse(path, fmt::format("The NRRD header has no {}.", name));
}

std::string squeezed(std::string_view word) {
  std::string letters = lower_case(word);
  std::erase_if(letters,
                [](char letter) { return std::string_view(" \t-_").find(letter) != std::string_view::npos; });
  return letters;
}

}  // namespace pitchlight::io::nrrd
