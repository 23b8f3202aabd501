#pragma once

#include <pugixml.hpp>

#include <bit>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace pitchlight::io::vtk {

// The XML of one of VTK's files. Data that is appended to it is no XML, and stays on disk.
class XmlFile {
 public:
  explicit XmlFile(std::filesystem::path path);  // Throws InputError or OutOfMemory.
  XmlFile(const XmlFile&) = delete;
  XmlFile& operator=(const XmlFile&) = delete;

  const std::filesystem::path& path() const { return path_; }
  pugi::xml_node root() const { return document_.document_element(); }
  std::string_view type() const { return root().attribute("type").value(); }  // Such as "ImageData".
  pugi::xml_node data_set() const { return root().child(root().attribute("type").value()); }
  std::endian order() const;
  std::optional<std::uint64_t> appended_start() const { return appended_start_; }

 private:
  std::filesystem::path path_;
  std::string text_;  // The document points into it.
  pugi::xml_document document_;
  std::optional<std::uint64_t> appended_start_;
};

// The type that a file which begins with `head` states. Empty for a file of another kind.
std::string_view xml_type_in(std::string_view head);

}  // namespace pitchlight::io::vtk
