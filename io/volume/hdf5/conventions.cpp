#include "io/volume/hdf5/conventions.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "io/base/text.hpp"
#include "io/volume/geometry.hpp"
#include "io/volume/hdf5/container.hpp"

namespace pitchlight::io::hdf5 {
namespace {

// ilastik and VIGRA write {"axes": [{"key": "z", ...}, ...]}.
std::vector<std::string> axis_tags(const std::string& text) {
  std::vector<std::string> names;
  const nlohmann::json tags = nlohmann::json::parse(text, nullptr, false);
  const auto axes = tags.find("axes");
  if (axes == tags.end()) return names;
  for (const nlohmann::json& axis : *axes) {
    const auto key = axis.find("key");
    names.push_back(key != axis.end() && key->is_string() ? key->get<std::string>() : "");
  }
  return names;
}

// Empty unless the names, or the letters of a single one, fit the array.
std::string letters_from(const std::vector<std::string>& names, std::size_t rank) {
  std::string letters = names.size() == 1 ? lower_case(names.front()) : "";
  for (std::size_t i = 0; names.size() > 1 && i < names.size(); ++i) {
    const std::string name = lower_case(trimmed(names[i]));
    letters += is_one_of(name, "x y z c t channel channels time") ? name.front() : '?';
  }
  std::ranges::replace(letters, 's', 'c');
  return letters.size() == rank && !fault_in_axes(letters) ? letters : "";
}

std::string stated_axes(const Object& object) {
  const std::size_t rank = object.data.shape.size();
  std::string letters = letters_from(axis_tags(text_in(object, "axistags")), rank);
  for (const char* name : {"DIMENSION_LABELS", "axes", "axis_names", "_ARRAY_DIMENSIONS"}) {
    const auto found = object.attributes.find(name);
    if (letters.empty() && found != object.attributes.end())
      letters = letters_from(found->second.texts, rank);
  }
  return letters;
}

// Segmentation programs put channels first, and Fiji's plugin, which began element_size_um, does too.
std::string guessed_axes(const Object& object) {
  const ArrayShape& shape = object.data.shape;
  const std::string usual = usual_axes(shape);
  constexpr std::uint64_t usual_channels = 4;
  const bool channels_first =
      shape.front() <= usual_channels || object.attributes.contains("element_size_um");
  return usual == "tzyx" && channels_first ? "czyx" : usual;
}

// As x, y and z, from a number for each of `letters`, for each of those that are in space, or for them all.
std::optional<glm::dvec3> by_name(const std::vector<double>& numbers, std::string letters, double otherwise) {
  if (numbers.size() == 1) return glm::dvec3(numbers.front());
  if (numbers.size() != letters.size()) std::erase_if(letters, [](char letter) { return letter < 'x'; });
  if (numbers.size() == 3 && letters.size() == 2) letters.insert(0, "z");
  if (numbers.size() != letters.size()) return std::nullopt;
  glm::dvec3 named(otherwise);
  for (std::size_t i = 0; i < letters.size(); ++i) {
    if (letters[i] >= 'x') named[letters[i] - 'x'] = numbers[i];
  }
  return named;
}

void place(const Object& object, const std::string& letters, VolumeInfo& info) {
  // With the unit that the name implies.
  constexpr std::array<std::pair<const char*, std::string_view>, 9> spacings{{{"element_size_um", "um"},
                                                                              {"element_size_nm", "nm"},
                                                                              {"element_size_mm", "mm"},
                                                                              {"voxel_size_um", "um"},
                                                                              {"voxel_size_nm", "nm"},
                                                                              {"element_size", ""},
                                                                              {"voxel_size", ""},
                                                                              {"resolution", ""},
                                                                              {"spacing", ""}}};
  for (const auto& [name, implied_unit] : spacings) {
    if (!object.attributes.contains(name)) continue;
    const std::vector<double> numbers = numbers_in(object, name);
    // These are z, y and x whatever the array's order.
    const bool fixed_order = std::string_view(name).starts_with("element_size") && numbers.size() == 3;
    const auto spacing =
        by_name(numbers, fixed_order ? "zyx" : letters, numbers.empty() ? 1 : numbers.back());
    if (!spacing || spacing->x <= 0 || spacing->y <= 0 || spacing->z <= 0) {
      info.notes.push_back(
          fmt::format("The attribute {} is not a length for each axis, and is ignored.", name));
      continue;
    }
    const std::vector<double> offset =
        implied_unit.empty() ? numbers_in(object, "offset") : std::vector<double>();
    const glm::dvec3 origin =
        offset.size() > 1 ? by_name(offset, letters, 0).value_or(glm::dvec3(0.0)) : glm::dvec3(0.0);
    info.index_to_world = placement(glm::dmat3(scaling(*spacing)), origin);
    std::string unit(implied_unit);
    for (const std::string& attribute :
         {name + std::string("_unit"), std::string("units"), std::string("unit")}) {
      if (!millimetres_per(unit)) unit = text_in(object, attribute);
    }
    apply_length_unit(info, unit);
    return;
  }
}

}  // namespace

void follow_conventions(const Object& data_set, StoredVolume& volume) {
  const ArrayShape& shape = data_set.data.shape;
  const std::string stated = stated_axes(data_set),
                    letters = stated.empty() ? guessed_axes(data_set) : stated;
  for (std::size_t i = 0; i < shape.size(); ++i) {
    volume.array.push_back({letters[i], shape[i]});
    if (stated.empty() && letters[i] < 'x' && shape[i] > 1)
      volume.doubt_on_axes = "The data set does not say what its axes are.";
  }
  VolumeInfo& info = volume.info;
  place(data_set, letters, info);
  // netCDF's packed values.
  if (const auto slope = numbers_in(data_set, "scale_factor"); slope.size() == 1)
    info.slope = usable_spacing(slope.front());
  if (const auto intercept = numbers_in(data_set, "add_offset"); intercept.size() == 1)
    info.intercept = intercept.front();
  if (const auto fill = numbers_in(data_set, "_FillValue"); fill.size() == 1)
    info.padding = {fill.front(), fill.front()};
}

}  // namespace pitchlight::io::hdf5
