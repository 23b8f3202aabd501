// OME-TIFF: the images that the description lists, and the pages that hold their planes.
#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "io/base/folder.hpp"
#include "io/base/limits.hpp"
#include "io/base/text.hpp"
#include "io/volume/tiff/descriptions.hpp"
#include "io/volume/tiff/ome_xml.hpp"

namespace pitchlight::io {
namespace {

namespace fs = std::filesystem;

// The name of the file that a TiffData element points to. Empty for the file that was opened.
std::string other_file(pugi::xml_node data, const fs::path& own) {
  const std::vector<pugi::xml_node> uuids = children(data, "UUID");
  if (uuids.empty()) return "";
  // By UUID too, so that a file that was renamed still finds itself.
  const auto is_element = [](pugi::xml_node node) { return node.type() == pugi::node_element; };
  const std::string_view own_uuid = data.root().find_child(is_element).attribute("UUID").value();
  const std::string name = uuids.front().attribute("FileName").value();
  const bool is_own = name == own.filename().string() ||
                      (!own_uuid.empty() && own_uuid == trimmed(uuids.front().child_value()));
  return is_own ? "" : name;
}

// Puts pages in their places, as TiffData elements direct.
class PagePlacer {
 public:
  PagePlacer(const TiffContents& own, pugi::xml_node pixels)
      : own_(own), path_(own.pages.front().path), pixels_(pixels), directions_(children(pixels, "TiffData")) {
    if (directions_.empty()) directions_.emplace_back();
  }

  PageStack gather() {
    // SizeC counts the samples of this image's own pages, which need not be like the file's first.
    const std::vector<TiffPage>& pages = pages_for(directions_.front());
    const PageShape shape = pages[std::min(first_page(directions_.front(), pages), pages.size() - 1)].shape;
    lay_out(shape.samples);
    for (const pugi::xml_node data : directions_) place(data);
    const auto missing =
        std::ranges::count_if(placed_, [](const TiffPage& page) { return page.path.empty(); });
    if (missing > 0) {
      refuse(path_, fmt::format("Of the {} planes that the OME description lists, {} are missing.",
                                placed_.size(), missing));
    }
    PageStack stack{.pages = std::move(placed_), .axes = with_page_axes(across_, shape)};
    calibrate_ome(pixels_, path_, stack.info);
    describe_ome_channels(pixels_, stack.info);
    settle_axes(stack);
    return stack;
  }

 private:
  std::uint64_t count(pugi::xml_node node, const std::string& name, std::uint64_t otherwise) const {
    return count_in(node, name.c_str(), otherwise, path_);
  }

  void lay_out(std::uint64_t samples) {
    order_ = pixels_.attribute("DimensionOrder").as_string("XYCZT");
    if (!std::ranges::is_permutation(order_, std::string_view("XYCZT")) || !order_.starts_with("XY"))
      refuse(path_, "The OME DimensionOrder is not one that OME defines.");
    order_ = {order_[4], order_[3], order_[2]};
    double total = 1;
    for (const char letter : order_) {
      const std::uint64_t size = count(pixels_, fmt::format("Size{}", letter), 1);
      across_.push_back({lower_case({&letter, 1}).front(),
                         letter == 'C' ? std::max<std::uint64_t>(size / samples, 1) : size});
      total *= static_cast<double>(across_.back().length);
    }
    if (total < 1 || total > max_voxels_per_side)
      refuse(path_, fmt::format("The size is impossible: {} planes.", total));
    placed_.resize(static_cast<std::size_t>(total));
  }

  std::size_t first_page(pugi::xml_node data, const std::vector<TiffPage>& pages) const {
    return count(data, "IFD", std::ranges::find(pages, false, &TiffPage::preview) - pages.begin());
  }

  void place(pugi::xml_node data) {
    std::uint64_t at = 0;
    for (std::size_t axis = 0; axis < across_.size(); ++axis) {
      const std::uint64_t index = count(data, fmt::format("First{}", order_[axis]), 0);
      if (index >= across_[axis].length) return;
      at = at * across_[axis].length + index;
    }
    const std::vector<TiffPage>& pages = pages_for(data);
    const std::size_t first = first_page(data, pages);
    std::uint64_t planes =
        count(data, "PlaneCount", count(data, "NumPlanes", data.attribute("IFD").empty() ? pages.size() : 1));
    for (std::size_t page = first; page < pages.size() && planes > 0 && at < placed_.size(); ++page) {
      if (pages[page].preview && !pages[first].preview) continue;
      placed_[at++] = pages[page];
      --planes;
    }
  }

  const std::vector<TiffPage>& pages_for(pugi::xml_node data) {
    const std::string name = other_file(data, path_);
    if (name.empty()) return own_.pages;
    auto& pages = other_files_[name];
    if (pages.empty()) pages = TiffFile(find_data_file(path_, name)).list_pages().pages;
    return pages;
  }

  const TiffContents& own_;
  fs::path path_;
  pugi::xml_node pixels_;
  std::vector<pugi::xml_node> directions_;
  std::string order_;  // C, Z and T, slowest first.
  ArrayAxes across_;   // In that order.
  std::vector<TiffPage> placed_;
  std::map<std::string, std::vector<TiffPage>> other_files_;
};

TiffSeries summarise_image(pugi::xml_node image, pugi::xml_node pixels, const TiffContents& contents) {
  const fs::path& path = contents.pages.front().path;
  const auto size = [&](const char* attribute) { return count_in(pixels, attribute, 1, path); };
  TiffSeries series{.name = printable(image.attribute("Name").value()),
                    .size = {size("SizeX"), size("SizeY"), size("SizeZ")},
                    .values = 1};
  for (const char* attribute : {"SizeX", "SizeY", "SizeZ", "SizeC", "SizeT"})
    series.values *= static_cast<double>(size(attribute));
  const std::vector<pugi::xml_node> directions = children(pixels, "TiffData");
  const auto is_here = [&](pugi::xml_node data) { return other_file(data, path).empty(); };
  series.in_this_file = std::ranges::any_of(directions, is_here);
  series.in_other_files = !std::ranges::all_of(directions, is_here);
  return series;
}

}  // namespace

std::vector<TiffSeries> ome_series(const TiffContents& contents) {
  const auto main = std::ranges::find(contents.pages, false, &TiffPage::preview);
  const fs::path& path = contents.pages.front().path;
  auto document = load_ome(contents.description_for(contents.pages.front()), path);
  if (!document && main != contents.pages.begin()) document = load_ome(contents.description_for(*main), path);
  std::vector<TiffSeries> all;
  if (!document) return all;
  for (const pugi::xml_node image : children(document->document_element(), "Image")) {
    for (const pugi::xml_node pixels : children(image, "Pixels")) {
      all.push_back(summarise_image(image, pixels, contents));
      // The document owns the node.
      all.back().gather = [&contents, document, pixels] { return PagePlacer(contents, pixels).gather(); };
    }
  }
  return all;
}

}  // namespace pitchlight::io
