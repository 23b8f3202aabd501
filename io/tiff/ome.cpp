#include <fmt/core.h>
#include <pugixml.hpp>

#include <algorithm>
#include <map>

#include "io/data/bytes.hpp"
#include "io/folder.hpp"
#include "io/geometry.hpp"
#include "io/limits.hpp"
#include "io/series_choice.hpp"
#include "io/text.hpp"
#include "io/tiff/page_stack.hpp"
#include "render/quantities.hpp"

namespace pitchlight::io {
namespace {

// Whatever prefix their namespace has.
std::vector<pugi::xml_node> children(pugi::xml_node parent, std::string_view name) {
  std::vector<pugi::xml_node> found;
  for (const pugi::xml_node child : parent.children()) {
    const std::string_view full = child.name();
    if (full.substr(full.find(':') + 1) == name) found.push_back(child);
  }
  return found;
}

std::uint64_t count(pugi::xml_node node, const std::string& name, std::uint64_t otherwise) {
  return to_count(node.attribute(name.c_str()).value()).value_or(otherwise);
}

pugi::xml_node choose_pixels(pugi::xml_node root, const std::filesystem::path& path,
                             std::string_view series) {
  std::vector<pugi::xml_node> all;
  std::vector<SeriesSummary> choices;
  for (const pugi::xml_node image : children(root, "Image")) {
    for (const pugi::xml_node pixels : children(image, "Pixels")) {
      all.push_back(pixels);
      choices.push_back({std::to_string(all.size()),
                         printable(image.attribute("Name").value()),
                         {count(pixels, "SizeX", 0), count(pixels, "SizeY", 0), count(pixels, "SizeZ", 1)},
                         1});
    }
  }
  return all.empty() ? pugi::xml_node() : all[choose_series(path, std::move(choices), series)];
}

void calibrate(pugi::xml_node pixels, VolumeInfo& info) {
  glm::dvec3 spacing(1.0);
  for (int axis = 0; axis < 3; ++axis) {
    const std::string name = fmt::format("PhysicalSize{}", "XYZ"[axis]);
    const double size = to_number(pixels.attribute(name.c_str()).value()).value_or(0);
    const auto unit = millimetres_per(pixels.attribute((name + "Unit").c_str()).as_string("um"));
    if (axis == 0) info.in_millimetres = size > 0 && unit;
    spacing[axis] = size > 0 && unit.has_value() == info.in_millimetres ? size * unit.value_or(1) : spacing.x;
  }
  info.index_to_world = scaling(spacing);
}

// Puts pages in their places, as TiffData elements direct.
class PagePlacer {
 public:
  PagePlacer(const TiffContents& own, pugi::xml_node root, pugi::xml_node pixels, PageStack& stack)
      : own_(own),
        own_uuid_(root.attribute("UUID").value()),
        stack_(stack),
        extents_{stack.info.channels, stack.info.size.z, stack.info.frames} {
    const std::string_view order = pixels.attribute("DimensionOrder").as_string("XYCZT");
    if (!std::ranges::is_permutation(order, std::string_view("XYCZT")) || !order.starts_with("XY")) {
      refuse(own.pages.front().path, "The OME DimensionOrder is not one that OME defines.");
    }
    for (std::size_t i = 0; i < 3; ++i) fastest_first_[i] = std::string_view("CZT").find(order[2 + i]);
  }

  void place(pugi::xml_node data) {
    const std::vector<TiffPage>& pages = pages_for(data);
    const std::uint64_t first = count(data, "IFD", 0);
    const std::uint64_t planes =
        count(data, "PlaneCount", count(data, "NumPlanes", data.attribute("IFD").empty() ? pages.size() : 1));
    std::array at{count(data, "FirstC", 0), count(data, "FirstZ", 0), count(data, "FirstT", 0)};
    for (std::uint64_t page = first; page < pages.size() && page - first < planes; ++page) {
      if (at[0] >= extents_[0] || at[1] >= extents_[1] || at[2] >= extents_[2]) return;
      stack_.pages[page_index(stack_.info, at[0], at[1], at[2])] = pages[page];
      for (const std::size_t axis : fastest_first_) {
        if (++at[axis] < extents_[axis] || axis == fastest_first_.back()) break;
        at[axis] = 0;
      }
    }
  }

 private:
  const std::vector<TiffPage>& pages_for(pugi::xml_node data) {
    const std::vector<pugi::xml_node> uuids = children(data, "UUID");
    const std::string name = uuids.empty() ? "" : uuids.front().attribute("FileName").value();
    // By UUID first, so that a file that was renamed still finds itself.
    if (name.empty() || (!own_uuid_.empty() && own_uuid_ == trimmed(uuids.front().child_value())))
      return own_.pages;
    auto& pages = other_files_[name];
    if (pages.empty()) pages = TiffFile(find_data_file(own_.pages.front().path, name)).list_pages().pages;
    return pages;
  }

  const TiffContents& own_;
  std::string_view own_uuid_;
  PageStack& stack_;
  std::array<std::uint64_t, 3> extents_;  // Channels, slices, frames.
  std::array<std::size_t, 3> fastest_first_{};
  std::map<std::string, std::vector<TiffPage>> other_files_;
};

}  // namespace

std::optional<PageStack> ome_stack(const TiffContents& contents, std::string_view series) {
  const std::string& text = contents.description;
  if (text.find("<OME") == std::string::npos && text.find(":OME") == std::string::npos) return std::nullopt;
  const TiffPage& first = contents.pages.front();
  pugi::xml_document document;
  if (const pugi::xml_parse_result parsed = document.load_buffer(text.data(), text.size()); !parsed) {
    refuse(first.path, fmt::format("The OME description is corrupt: {}.", parsed.description()));
  }
  // Some files of a set only point to the one that describes them all.
  for (const pugi::xml_node pointer : children(document.document_element(), "BinaryOnly")) {
    const auto master = find_data_file(first.path, pointer.attribute("MetadataFile").value());
    const File file(master);
    const bool is_tiff = has_tiff_signature(file.text(0, 4));
    if (!is_tiff && file.size() > max_metadata_bytes)
      refuse(master, fmt::format("The OME description is longer than the limit of {}.",
                                 binary_size(max_metadata_bytes)));
    const std::string description =
        is_tiff ? TiffFile(master).list_pages().description : file.text(0, file.size());
    if (!document.load_buffer(description.data(), description.size()))
      refuse(master, "The OME description is corrupt.");
    document.document_element().remove_attribute("UUID");
    break;
  }
  const pugi::xml_node root = document.document_element(), pixels = choose_pixels(root, first.path, series);
  if (!pixels) return std::nullopt;

  PageStack stack{
      .info = {.size = {.z = count(pixels, "SizeZ", 1)},
               .channels = std::max<std::uint64_t>(count(pixels, "SizeC", 1) / first.shape.samples, 1),
               .frames = count(pixels, "SizeT", 1)}};
  const double total = static_cast<double>(stack.info.size.z) * static_cast<double>(stack.info.channels) *
                       static_cast<double>(stack.info.frames);
  if (total < 1 || total > max_voxels_per_side)
    refuse(first.path, fmt::format("The size is impossible: {} planes.", total));
  stack.pages.resize(static_cast<std::size_t>(total));
  calibrate(pixels, stack.info);

  PagePlacer placer(contents, root, pixels, stack);
  std::vector<pugi::xml_node> directions = children(pixels, "TiffData");
  if (directions.empty()) directions.emplace_back();
  for (const pugi::xml_node data : directions) placer.place(data);
  const auto missing =
      std::ranges::count_if(stack.pages, [](const TiffPage& page) { return page.path.empty(); });
  if (missing > 0)
    refuse(first.path,
           fmt::format("Of the {} planes that the OME description lists, {} are missing.", total, missing));
  return stack;
}

}  // namespace pitchlight::io
