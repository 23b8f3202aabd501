#include "io/volume/array_axes.hpp"

#include <fmt/format.h>
#include <glm/geometric.hpp>

#include <algorithm>
#include <array>
#include <functional>
#include <tuple>

#include "io/base/text.hpp"
#include "io/volume/data/stored_volume.hpp"

namespace pitchlight::io {
namespace {

constexpr std::string_view all_letters = "xyzct";

// tifffile calls the samples of a pixel S.
std::string plain_letters(std::string_view letters) {
  std::string plain = lower_case(letters);
  std::ranges::replace(plain, 's', 'c');
  return plain;
}

int space_index(char letter) {  // -1 for an axis that is not in space.
  return letter >= 'x' && letter <= 'z' ? letter - 'x' : -1;
}

bool is_long(const ArrayAxis& axis) {
  return axis.length > 1;
}

bool needs_name(const ArrayAxis& axis) {
  return is_long(axis) || axis.letter == 'x' || axis.letter == 'y';
}

// An axis of length 1 has the stride of the next slower one.
bool is_faster(const ArrayAxis& a, const ArrayAxis& b) {
  return std::tuple(a.stride, is_long(a), all_letters.find(a.letter)) <
         std::tuple(b.stride, is_long(b), all_letters.find(b.letter));
}

ArrayAxis axis_named(const ArrayAxes& axes, char letter) {
  const auto found = std::ranges::find(axes, letter, &ArrayAxis::letter);
  return found == axes.end() ? ArrayAxis{letter, 1, UINT64_MAX} : *found;
}

std::array<ArrayAxis, 3> space_as_stored(const ArrayAxes& axes) {
  std::array space{axis_named(axes, 'x'), axis_named(axes, 'y'), axis_named(axes, 'z')};
  std::ranges::sort(space, is_faster);
  return space;
}

ArrayAxes fastest_first(const StoredVolume& volume) {
  const VolumeInfo& info = volume.info;
  const Strides& strides = volume.strides;
  ArrayAxes axes{{'x', info.size.x, strides.x},
                 {'y', info.size.y, strides.y},
                 {'z', info.size.z, strides.z},
                 {'c', info.channels, strides.channel},
                 {'t', info.frames, strides.frame}};
  std::ranges::sort(axes, is_faster);
  return axes;
}

ArrayAxes array_of(const StoredVolume& volume) {
  if (!volume.array.empty()) return volume.array;
  ArrayAxes axes = fastest_first(volume);
  std::erase_if(axes, [](const ArrayAxis& axis) { return !is_long(axis) && space_index(axis.letter) < 0; });
  std::ranges::reverse(axes);
  return axes;
}

std::string letters_of(const ArrayAxes& axes) {
  std::string letters;
  for (const ArrayAxis& axis : axes) letters += axis.letter;
  return letters;
}

std::string shape_text(const ArrayAxes& axes) {
  std::vector<std::uint64_t> lengths;
  for (const ArrayAxis& axis : axes) lengths.push_back(axis.length);
  return fmt::format("({})", fmt::join(lengths, ", "));
}

// The likeliest other reading, as an example.
std::string other_reading(std::string letters) {
  const auto has = [&](char letter) { return letters.find(letter) != std::string::npos; };
  const auto change = [&](char from, char to) { std::ranges::replace(letters, from, to); };
  if (!has('z')) {
    change(has('t') ? 't' : 'c', 'z');
  } else if (!has('c')) {
    change(has('t') ? 't' : 'z', 'c');
  } else if (!letters.ends_with('c')) {
    std::swap(letters[letters.find('c')], letters[letters.find('z')]);
  } else if (has('t')) {
    std::swap(letters[letters.find('t')], letters[letters.find('z')]);
  } else {
    change('z', 't');
  }
  return letters;
}

std::string note_on_guess(const StoredVolume& volume) {
  const ArrayAxes axes = axes_to_name(volume);
  std::vector<std::string> counts;
  for (const ArrayAxis& axis : axes) {
    if (axis.letter == 'z') counts.push_back(fmt::format("{} slices", axis.length));
    if (axis.letter == 'c') counts.push_back(fmt::format("{} channels", axis.length));
    if (axis.letter == 't') counts.push_back(fmt::format("{} time steps", axis.length));
  }
  return fmt::format(
      "{} The shape {} was read as {}: {}. To change that, give other letters, such as --axes {}, or choose "
      "File > Axes and series in the window.",
      volume.doubt_on_axes, shape_text(axes), letters_of(axes), fmt::join(counts, ", "),
      other_reading(letters_of(axes)));
}

ArrayAxes renamed(const StoredVolume& volume, std::string_view letters, const std::filesystem::path& path) {
  ArrayAxes axes = array_of(volume);
  // Axes of length 1 may be left out.
  const auto any = [](const ArrayAxis&) { return true; };
  for (bool (*const is_named)(const ArrayAxis&) : {+any, needs_name, is_long}) {
    if (std::ranges::count_if(axes, is_named) != std::ssize(letters)) continue;
    std::size_t next = 0;
    for (ArrayAxis& axis : axes) axis.letter = is_named(axis) ? letters[next++] : ArrayAxis::unnamed;
    return axes;
  }
  const ArrayAxes needed = axes_to_name(volume);
  refuse(path,
         fmt::format("--axes {} names {} axes, but the array has {}: its shape is {}, which is read as {} "
                     "without --axes.",
                     letters, letters.size(), needed.size(), shape_text(needed), letters_of(needed)));
}

// Each letter keeps its direction. An axis that stays in space keeps the length of its step, and one that is
// new to it takes the step that the file gives for its letter.
void follow_with_matrix(const ArrayAxes& before, const ArrayAxes& after, VolumeInfo& info) {
  glm::dmat4 by_name = info.index_to_world;
  const auto stored = space_as_stored(before);
  for (int axis = 0; axis < 3; ++axis)
    by_name[space_index(stored.at(axis).letter)] = info.index_to_world[axis];
  info.index_to_world = by_name;
  for (std::size_t i = 0; i < before.size(); ++i) {
    const int from = space_index(before[i].letter), to = space_index(after[i].letter);
    if (from < 0 || to < 0 || from == to || !is_long(before[i])) continue;
    info.index_to_world[to] = glm::normalize(by_name[to]) * glm::length(by_name[from]);
    info.patient_oriented = false;  // The file no longer vouches for left and right.
  }
}

}  // namespace

std::optional<std::string> fault_in_axes(std::string_view letters) {
  const std::string plain = plain_letters(letters);
  if (plain.find_first_not_of(all_letters) != std::string::npos) {
    return fmt::format("\"{}\" has a letter other than x, y, z, c (channels) and t (time).",
                       printable(letters));
  }
  for (const char letter : all_letters) {
    const auto count = std::ranges::count(plain, letter);
    if (count > 1) return fmt::format("\"{}\" names {} more than once.", letters, letter);
    if (count == 0 && (letter == 'x' || letter == 'y'))
      return fmt::format("\"{}\" has no {}.", letters, letter);
  }
  return std::nullopt;
}

std::string usual_axes(std::span<const std::uint64_t> shape) {
  const bool channels_last = shape.size() > 3 && shape.back() <= 4;
  const std::string_view all = channels_last ? "tzyxc" : (shape.size() == 5 ? "tczyx" : "tzyx");
  return std::string(all.substr(all.size() - shape.size()));
}

void pack_axes(ArrayAxes& axes, std::uint64_t value_bytes) {
  for (std::size_t i = axes.size(); i-- > 0;) {
    axes[i].stride = value_bytes;
    value_bytes *= axes[i].length;  // StoredVolume::set_packed refuses any shape that overflows.
  }
}

void lay_out_array(StoredVolume& volume) {
  const auto space = space_as_stored(volume.array);
  std::array axes{space[0], space[1], space[2], axis_named(volume.array, 'c'), axis_named(volume.array, 't')};
  for (std::size_t i = 1; i < axes.size(); ++i) {
    if (axes.at(i).stride == UINT64_MAX) axes.at(i).stride = axes.at(i - 1).stride * axes.at(i - 1).length;
  }
  VolumeInfo& info = volume.info;
  info.size = {axes[0].length, axes[1].length, axes[2].length};
  info.channels = axes[3].length;
  info.frames = axes[4].length;
  volume.strides = {axes[0].stride, axes[1].stride, axes[2].stride, axes[3].stride, axes[4].stride};
  const glm::dmat4 by_name = info.index_to_world;
  for (int axis = 0; axis < 3; ++axis)
    info.index_to_world[axis] = by_name[space_index(space.at(axis).letter)];
}

std::string packing_order(const StoredVolume& volume) {
  return letters_of(fastest_first(volume));
}

ArrayAxes axes_to_name(const StoredVolume& volume) {
  ArrayAxes axes = array_of(volume);
  std::erase_if(axes, std::not_fn(needs_name));
  return axes;
}

void apply_axes(StoredVolume& volume, std::string_view letters, const std::filesystem::path& path) {
  if (letters.empty()) {
    if (!volume.doubt_on_axes.empty()) volume.info.notes.push_back(note_on_guess(volume));
    return;
  }
  if (const auto fault = fault_in_axes(letters)) refuse(path, "The axes cannot be set: " + *fault);
  const ArrayAxes before = array_of(volume);
  volume.replaced_axes = letters_of(axes_to_name(volume));
  volume.array = renamed(volume, plain_letters(letters), path);
  if (axis_named(before, 'c') != axis_named(volume.array, 'c')) {
    volume.info.rgb = false;
    volume.info.channel_info.clear();
  }
  follow_with_matrix(before, volume.array, volume.info);
  lay_out_array(volume);
}

glm::dvec3 in_stored_order(const StoredVolume& volume, glm::dvec3 by_name) {
  const auto space = space_as_stored(array_of(volume));
  const auto along = [&](std::size_t axis) { return by_name[space_index(space.at(axis).letter)]; };
  return {along(0), along(1), along(2)};
}

}  // namespace pitchlight::io
