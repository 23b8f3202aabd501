#include "io/volume/tiff/ome_xml.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>

#include "io/base/folder.hpp"
#include "io/base/limits.hpp"
#include "io/base/text.hpp"
#include "io/volume/data/bytes.hpp"
#include "io/volume/formats/formats.hpp"
#include "io/volume/geometry.hpp"
#include "io/volume/tiff/tiff_file.hpp"
#include "render/base/quantities.hpp"

namespace pitchlight::io {
namespace {

namespace fs = std::filesystem;

std::string_view local_name(pugi::xml_node node) {
  const std::string_view full = node.name();
  return full.substr(full.find(':') + 1);
}

// Some writers use their country's decimal comma.
std::optional<double> decimal_in(pugi::xml_node node, const std::string& attribute) {
  const auto number = to_decimal(node.attribute(attribute.c_str()).value());
  return number && std::isfinite(*number) ? number : std::nullopt;
}

std::string description_in(const fs::path& master) {
  const File file(master);
  if (has_tiff_signature(file.text(0, 4))) {
    const TiffContents contents = TiffFile(master).list_pages();
    return contents.description_for(contents.pages.front());
  }
  if (file.size() > max_metadata_bytes) {
    refuse(master, fmt::format("The OME description is longer than the limit of {}.",
                               binary_size(max_metadata_bytes)));
  }
  return file.text(0, file.size());
}

// In millimetres by slice, for the channel and time step that come first. A position's default unit is the
// "reference frame", by which microscopes mean micrometres.
std::map<std::uint64_t, double> plane_depths(pugi::xml_node pixels, const fs::path& path) {
  std::map<std::pair<std::uint64_t, std::uint64_t>, std::map<std::uint64_t, double>> stacks;
  for (const pugi::xml_node plane : children(pixels, "Plane")) {
    const std::string_view unit = plane.attribute("PositionZUnit").as_string("um");
    const auto millimetres = millimetres_per(unit == "reference frame" ? "um" : unit);
    const auto position = decimal_in(plane, "PositionZ");
    if (!position || !millimetres) continue;
    const auto index = [&](const char* attribute) { return count_in(plane, attribute, 0, path); };
    stacks[{index("TheT"), index("TheC")}][index("TheZ")] = *position * *millimetres;
  }
  return stacks.empty() ? std::map<std::uint64_t, double>() : stacks.begin()->second;
}

// 0 where the planes give none.
double step_between_planes(pugi::xml_node pixels, const fs::path& path, VolumeInfo& info) {
  const std::map<std::uint64_t, double> depths = plane_depths(pixels, path);
  if (depths.size() < 2) return 0;
  const auto first = *depths.begin(), last = *depths.rbegin();
  const double step = (last.second - first.second) / static_cast<double>(last.first - first.first);
  double worst = 0;
  for (const auto& [slice, depth] : depths)
    worst = std::max(worst, std::abs(first.second + step * static_cast<double>(slice - first.first) - depth));
  if (step != 0 && worst > std::abs(step) / 4) {
    info.notes.push_back(
        fmt::format("The planes' positions are uneven. They are drawn at their mean step of {:.4g} µm, up to "
                    "{:.3g} µm from where they were taken.",
                    std::abs(step) * 1e3, worst * 1e3));
  }
  return std::abs(step);
}

// The description has no word of its own for these, so writers name them as the microscope or its mode.
bool names_electron_microscope(pugi::xml_node pixels) {
  std::string words;
  for (const pugi::xml_node instrument : children(pixels.parent().parent(), "Instrument")) {
    for (const pugi::xml_node microscope : children(instrument, "Microscope"))
      words +=
          fmt::format(" {} {}", microscope.attribute("Type").value(), microscope.attribute("Model").value());
  }
  for (const pugi::xml_node channel : children(pixels, "Channel"))
    words += fmt::format(" {}", channel.attribute("AcquisitionMode").value());
  words = lower_case(words);
  return std::ranges::any_of(split(words, " -/,()"), [](std::string_view word) {
    return is_one_of(word, "electron sem tem stem fibsem sbem");
  });
}

}  // namespace

std::shared_ptr<const pugi::xml_document> load_ome(const std::string& description, const fs::path& path) {
  if (!trimmed(description, " \t\r\n\xef\xbb\xbf").starts_with('<')) return nullptr;
  const auto document = std::make_shared<pugi::xml_document>();
  // What was read before a fault stays in the document.
  const pugi::xml_parse_result parsed = document->load_buffer(description.data(), description.size());
  if (local_name(document->document_element()) != "OME") return nullptr;
  if (!parsed) refuse(path, fmt::format("The OME description is corrupt: {}.", parsed.description()));
  const std::vector<pugi::xml_node> pointers = children(document->document_element(), "BinaryOnly");
  if (pointers.empty()) return document;
  const fs::path master = find_data_file(path, pointers.front().attribute("MetadataFile").value());
  const std::string whole = description_in(master);
  // The description is the other file's, but planes are found by the identity of this one.
  const std::string own_uuid = document->document_element().attribute("UUID").value();
  if (!document->load_buffer(whole.data(), whole.size())) refuse(master, "The OME description is corrupt.");
  document->document_element().remove_attribute("UUID");
  document->document_element().append_attribute("UUID") = own_uuid.c_str();
  return document;
}

std::vector<pugi::xml_node> children(pugi::xml_node parent, std::string_view name) {
  std::vector<pugi::xml_node> found;
  for (const pugi::xml_node child : parent.children()) {
    if (local_name(child) == name) found.push_back(child);
  }
  return found;
}

std::uint64_t count_in(pugi::xml_node node, const char* attribute, std::uint64_t otherwise,
                       const fs::path& path) {
  const std::string_view text = trimmed(node.attribute(attribute).value());
  if (text.empty()) return otherwise;
  const auto number = to_number(text);
  if (!number) {
    refuse(path, fmt::format("{} in the OME description should be a whole number, but is \"{}\".", attribute,
                             text.substr(0, 40)));
  }
  return as_count(*number, path);
}

void calibrate_ome(pugi::xml_node pixels, const fs::path& path, VolumeInfo& info) {
  glm::dvec3 spacing(0.0);
  for (int axis = 0; axis < 3; ++axis) {
    const std::string name = fmt::format("PhysicalSize{}", "XYZ"[axis]);
    const std::string_view text = trimmed(pixels.attribute(name.c_str()).value());
    const auto size = decimal_in(pixels, name);
    if (!size && !text.empty()) {
      info.notes.push_back(
          fmt::format("{} in the OME description is \"{}\", which is no number, and is ignored.", name,
                      printable(text.substr(0, 40))));
    }
    const auto unit = millimetres_per(pixels.attribute((name + "Unit").c_str()).as_string("um"));
    if (axis == 0) info.in_millimetres = size > 0.0 && unit;
    if (size > 0.0 && unit.has_value() == info.in_millimetres) spacing[axis] = *size * unit.value_or(1);
  }
  if (spacing.z == 0 && info.in_millimetres && count_in(pixels, "SizeZ", 1, path) > 1) {
    spacing.z = step_between_planes(pixels, path, info);
    if (spacing.z == 0) {
      info.notes.emplace_back(
          "The file gives no distance between slices, so the width of a pixel was taken. --spacing sets "
          "another.");
    }
  }
  if (spacing.x == 0) spacing.x = 1;
  info.index_to_world =
      scaling({spacing.x, spacing.y > 0 ? spacing.y : spacing.x, spacing.z > 0 ? spacing.z : spacing.x});
}

void describe_ome_channels(pugi::xml_node pixels, VolumeInfo& info) {
  info.kind = names_electron_microscope(pixels) ? DataKind::electron_microscopy : DataKind::light_microscopy;
  bool coloured = false, named = false;
  for (const pugi::xml_node element : children(pixels, "Channel")) {
    const std::string_view name = trimmed(element.attribute("Name").value());
    ChannelInfo channel{.name = printable(name.empty() ? trimmed(element.attribute("Fluor").value()) : name)};
    // Red, green, blue and alpha in 32 bits, which should be signed.
    if (const auto number = to_integer(element.attribute("Color").value())) {
      const auto bits = static_cast<std::uint32_t>(*number);
      if (bits >> 8 != 0) channel.colour = glm::dvec3(bits >> 24, bits >> 16 & 255, bits >> 8 & 255) / 255.0;
    }
    coloured = coloured || (channel.colour && channel.colour != glm::dvec3(1.0));
    named = named || !channel.name.empty();
    info.channel_info.push_back(std::move(channel));
  }
  if (coloured) return;
  // White throughout is what writers put where nobody has chosen.
  for (ChannelInfo& channel : info.channel_info) channel.colour.reset();
  if (!named) info.channel_info.clear();
}

}  // namespace pitchlight::io
