// NRRD and NHDR. ITK's NrrdIO library reads what the header says about the array. The fields that say where
// the data lies are read here, because NrrdIO has no bzip2, cannot stream, and hands a file's pattern to
// printf. ITK's class above it is passed over: it refuses `space` together with `spacings`, and ignores
// units.
#include <NrrdIO.h>
#include <fmt/core.h>
#include <glm/geometric.hpp>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <mutex>

#include "io/folder.hpp"
#include "io/formats/nrrd_lines.hpp"
#include "io/geometry.hpp"
#include "io/text.hpp"

namespace pitchlight::io {
namespace {

// NrrdIO quotes a faulty field into a buffer of 1,025 bytes, unchecked.
constexpr std::size_t longest_field = 800;

using NrrdOwner = std::unique_ptr<Nrrd, decltype(&nrrdNuke)>;

struct SplitHeader {
  std::string description = "NRRD0005\nencoding: raw\nendian: little\n";  // For NrrdIO.
  std::optional<std::endian> order;
  DataPlan data{.fills_files = true};
};

Encoding encoding_named(const std::string& name, const std::filesystem::path& path) {
  if (name == "raw") return Encoding::raw;
  if (is_one_of(name, "gzip gz")) return Encoding::deflate;
  if (is_one_of(name, "bzip2 bz2")) return Encoding::bzip2;
  if (is_one_of(name, "ascii text txt")) return Encoding::text;
  if (name == "hex") return Encoding::hex;
  refuse(path, fmt::format("The NRRD encoding \"{}\" cannot be read.", name));
}

Paths data_files(std::string_view value, Lines& rest, const std::filesystem::path& path) {
  const auto words = split(value);
  if (is_numbered_pattern(value)) return find_numbered_files(path, value);
  if (words.empty() || words.front() != "LIST") return {find_data_file(path, value)};
  Paths files;
  while (const auto line = rest.next()) {
    if (!line->empty()) files.push_back(find_data_file(path, *line));
  }
  return files;
}

bool has_open_quote(std::string_view value) {
  bool open = false;
  for (std::size_t i = 0; i < value.size(); ++i) open ^= value[i] == '"' && (i == 0 || value[i - 1] != '\\');
  return open;
}

// Adds a field to what NrrdIO is given, unless it is one that NrrdIO would overrun a buffer or leak memory
// for.
void describe(const std::string& name, std::string_view key, std::string value,
              const std::filesystem::path& path, std::string& description) {
  if (name.size() + value.size() > longest_field || description.size() > 32 * longest_field)
    refuse(path, fmt::format("The NRRD field \"{}\" is too long, or is repeated too often.", key));
  if (is_one_of(key, "units spaceunits") && has_open_quote(value))
    refuse(path, fmt::format("The NRRD field \"{}\" has a quotation mark that is not closed.", name));
  std::ranges::replace(value, '\t', ' ');
  // NrrdIO wants the number of dimensions before anything that has one value for each.
  const bool leads = is_one_of(key, "dimension space spacedimension");
  description.insert(leads ? description.find('\n') + 1 : description.size(),
                     name + ": " + printable(value) + "\n");
}

void read_field(std::string_view line, Lines& rest, const std::filesystem::path& path, SplitHeader& header) {
  const std::size_t colon = line.find(':');
  if (colon == std::string_view::npos) {
    refuse(path, fmt::format("The NRRD header has a line that is not a field: \"{}\".", line.substr(0, 60)));
  }
  if (line.substr(colon).starts_with(":=") || line.find(":=") < line.find(": ")) return;
  const std::string name = lower_case(trimmed(line.substr(0, colon)));
  std::string key = name;
  std::erase(key, ' ');
  const std::string_view whole_value = trimmed(line.substr(colon + 1));
  std::string value(trimmed(whole_value.substr(0, whole_value.find('#'))));
  const auto count = [&] { return as_count(to_number(value).value_or(NAN), path); };
  DataPlan& data = header.data;
  if (key == "datafile") {
    data.files = data_files(whole_value, rest, path);
  } else if (key == "encoding") {
    data.encoding = encoding_named(lower_case(value), path);
  } else if (key == "endian") {
    if (!is_one_of(lower_case(value), "big little"))
      refuse(path, "The NRRD endian is neither little nor big.");
    header.order = lower_case(value) == "big" ? std::endian::big : std::endian::little;
  } else if (key == "lineskip") {
    data.line_skip = count();
  } else if (key == "byteskip") {
    data.fills_files = false;
    data.at_end = value == "-1";
    data.byte_skip = data.at_end ? 0 : count();
  } else if (is_one_of(key,
                       "type dimension sizes spacings kinds units axismins axismaxs centers centerings space "
                       "spacedimension spacedirections spaceorigin spaceunits sampleunits")) {
    describe(name, key, std::move(value), path, header.description);
  } else if (!is_one_of(
                 key, "content number blocksize min max oldmin oldmax thicknesses labels measurementframe")) {
    refuse(path, fmt::format("The NRRD header has an unknown field \"{}\".", name.substr(0, 60)));
  }
}

SplitHeader split_header(const Input& input, NrrdLines& lines) {
  SplitHeader header;
  while (const auto line = lines.next()) read_field(*line, lines.rest(), input.path, header);
  input.check_header_end(lines.position());
  if (header.data.files.empty()) {
    if (lines.position() == input.size)
      refuse(input.path, "The NRRD header names no data file, and no data follows it.");
    header.data.files = {input.path};
    header.data.start = lines.position();
  }
  return header;
}

NrrdOwner parse_description(std::string description, const std::filesystem::path& path) {
  // NrrdIO would say so too, but leaks if it meets the kinds first.
  if (description.find("\ndimension: ") == std::string::npos)
    refuse(path, "The NRRD header has no dimension.");
  static std::mutex error_stack;  // NrrdIO keeps its messages in a global.
  const std::scoped_lock lock(error_stack);
  description += "\n";
  const auto close = [](std::FILE* file) { std::fclose(file); };
  const std::unique_ptr<std::FILE, decltype(close)> text(
      fmemopen(description.data(), description.size(), "r"));
  const std::unique_ptr<NrrdIoState, decltype(&nrrdIoStateNix)> state(nrrdIoStateNew(), nrrdIoStateNix);
  NrrdOwner nrrd(nrrdNew(), nrrdNuke);
  if (!text || !state || !nrrd) throw std::bad_alloc();
  state->skipData = 1;
  if (nrrdRead(nrrd.get(), text.get(), state.get()) == 0) return nrrd;

  // One line for each function on the way down, as "[nrrd] function: cause". The last two say the most.
  const std::unique_ptr<char, decltype(&airFree)> report(biffGetDone(NRRD), airFree);
  const auto causes = split(report.get(), "\n");
  std::string message = "The NRRD header is faulty";
  for (const std::string_view cause : std::span(causes).last(std::min<std::size_t>(causes.size(), 2))) {
    message += cause.substr(std::min(cause.find(':'), cause.size()));
  }
  refuse(path, message + ".");
}

StoredType type_of(const Nrrd& nrrd) {
  if (nrrdTypeIsIntegral[nrrd.type] == 0) return {NumberKind::floating, nrrdTypeSize[nrrd.type]};
  return {nrrdTypeIsUnsigned[nrrd.type] != 0 ? NumberKind::unsigned_integer : NumberKind::signed_integer,
          nrrdTypeSize[nrrd.type]};
}

bool is_spatial(const Nrrd& nrrd, unsigned index) {
  const auto axes = std::span(nrrd.axis).first(nrrd.dim);
  const NrrdAxisInfo& axis = axes[index];
  const auto has_direction = [](const NrrdAxisInfo& any) { return !std::isnan(any.spaceDirection[0]); };
  if (axis.kind == nrrdKindTime) return false;
  if (std::ranges::any_of(axes, has_direction)) return has_direction(axis);
  if (axis.kind != nrrdKindUnknown) return axis.kind == nrrdKindDomain || axis.kind == nrrdKindSpace;
  if (nrrd.dim <= 3 || index > 0) return true;
  // Nothing is said of the first of four axes. If it has no spacing and is short, or unlike the rest, it is
  // channels.
  return !std::isnan(axis.spacing) || (axis.size > 4 && std::isnan(axes.back().spacing));
}

// HSV and XYZ have kinds of their own, and stay plain channels.
bool holds_colours(const NrrdAxisInfo& axis) {
  return axis.kind == nrrdKindRGBColor || axis.kind == nrrdKindRGBAColor || axis.kind == nrrdKind3Color ||
         axis.kind == nrrdKind4Color;
}

// One of the letters x, y, z, c and t for each axis, followed by those that are left.
std::string name_axes(const Nrrd& nrrd, const std::filesystem::path& path) {
  std::string letters;
  for (unsigned index = 0; index < nrrd.dim; ++index) {
    const int kind = nrrd.axis[index].kind;
    const bool listed_last = (kind == nrrdKindList || kind == nrrdKindUnknown) && letters.ends_with('z');
    std::string_view choices = kind == nrrdKindTime || listed_last ? "tc" : "ct";
    if (is_spatial(nrrd, index)) choices = "xyztc";
    const std::size_t free = choices.find_first_not_of(letters);
    if (free == std::string_view::npos) refuse(path, "The NRRD has more axes than space, channels and time.");
    letters += choices[free];
  }
  for (const char letter : std::string_view("xyzct")) {
    if (letters.find(letter) == std::string::npos) letters += letter;
  }
  return letters;
}

glm::dvec3 in_space(const Nrrd& nrrd, const double* coordinates) {
  glm::dvec3 vector(0.0);
  if (!std::isnan(coordinates[0])) std::copy_n(coordinates, std::min(nrrd.spaceDim, 3U), &vector.x);
  return vector;
}

void turn_to_lps(int space, VolumeInfo& info) {
  const bool ras = space == nrrdSpaceRightAnteriorSuperior || space == nrrdSpaceRightAnteriorSuperiorTime;
  const bool las = space == nrrdSpaceLeftAnteriorSuperior || space == nrrdSpaceLeftAnteriorSuperiorTime;
  const bool lps = space == nrrdSpaceLeftPosteriorSuperior || space == nrrdSpaceLeftPosteriorSuperiorTime;
  const bool left_handed = space == nrrdSpace3DLeftHanded || space == nrrdSpace3DLeftHandedTime;
  scale_world(info, {ras ? -1 : 1, ras || las ? -1 : 1, left_handed ? -1 : 1});
  info.patient_oriented = ras || las || lps;
  info.in_millimetres |= info.patient_oriented;
}

void place(const Nrrd& nrrd, std::string_view letters, VolumeInfo& info) {
  glm::dmat3 steps(1.0);
  glm::dvec3 origin = in_space(nrrd, nrrd.spaceOrigin), to_millimetres(1.0);
  bool directed = false;
  for (int axis = 0; axis < 3; ++axis) {
    const std::size_t index = letters.find("xyz"[axis]);
    const char* unit = nrrd.spaceUnits[axis];
    if (index >= nrrd.dim) {
      if (axis == 2) steps[2] = glm::normalize(glm::cross(steps[0], steps[1]));
    } else if (const NrrdAxisInfo& stored = nrrd.axis[index]; !std::isnan(stored.spaceDirection[0])) {
      steps[axis] = in_space(nrrd, stored.spaceDirection);
      directed = true;
    } else {
      const double cells = stored.center == nrrdCenterNode ? 0 : 1;
      const double from_ends = (stored.max - stored.min) / (static_cast<double>(stored.size) - 1 + cells);
      steps[axis][axis] = usable_spacing(std::isnan(stored.spacing) ? from_ends : stored.spacing);
      if (!std::isnan(stored.min)) origin[axis] = stored.min + cells * steps[axis][axis] / 2;
      if (stored.units != nullptr) unit = stored.units;
    }
    const auto factor = millimetres_per(unit == nullptr ? "" : unit);
    to_millimetres[axis] = factor.value_or(to_millimetres.x);
    info.in_millimetres |= factor.has_value();
  }
  info.index_to_world = scaling(to_millimetres) * placement(steps, origin);
  if (directed) turn_to_lps(nrrd.space, info);
}

}  // namespace

std::optional<Header> read_nrrd(const Input& input) {
  std::optional<NrrdLines> lines = NrrdLines::of(input);
  if (!lines) return std::nullopt;
  SplitHeader parts = split_header(input, *lines);
  const NrrdOwner nrrd = parse_description(parts.description, input.path);

  Header header{.volume = {.type = type_of(*nrrd), .order = parts.order.value_or(std::endian::little)},
                .axes = name_axes(*nrrd, input.path),
                .data = std::move(parts.data)};
  if (!parts.order && header.volume.type.bytes > 1 && header.data.encoding != Encoding::text) {
    refuse(input.path,
           "The NRRD header does not give the byte order: add \"endian: little\" or \"endian: big\".");
  }
  const auto extent = [&](char letter) {
    const std::size_t index = header.axes.find(letter);
    return index < nrrd->dim ? nrrd->axis[index].size : 1;
  };
  header.volume.info = {
      .format = "nrrd",
      .size = {extent('x'), extent('y'), extent('z')},
      .channels = extent('c'),
      .frames = extent('t'),
      .rgb = std::ranges::any_of(std::span(nrrd->axis).first(nrrd->dim), holds_colours),
      .value_unit = printable(trimmed(nrrd->sampleUnits == nullptr ? "" : nrrd->sampleUnits, "\""))};
  place(*nrrd, header.axes, header.volume.info);
  return header;
}

}  // namespace pitchlight::io
