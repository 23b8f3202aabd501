#pragma once

#include <pugixml.hpp>

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "render/volume/volume_info.hpp"

// OME's XML description: finding it, and its numbers, lengths and channels.
namespace pitchlight::io {

// Follows a description that only points to another file's. Null unless `description` is OME's.
std::shared_ptr<const pugi::xml_document> load_ome(const std::string& description,
                                                   const std::filesystem::path& path);

// Whatever prefix their namespace has.
std::vector<pugi::xml_node> children(pugi::xml_node parent, std::string_view name);

// Throws InputError, naming `path`, for an attribute that is there but is no whole number.
std::uint64_t count_in(pugi::xml_node node, const char* attribute, std::uint64_t otherwise,
                       const std::filesystem::path& path);

// Sets the spacing from a Pixels element, and notes what it had to assume.
void calibrate_ome(pugi::xml_node pixels, const std::filesystem::path& path, VolumeInfo& info);

// Sets the names and colours of the channels of a Pixels element, and the kind of microscope.
void describe_ome_channels(pugi::xml_node pixels, VolumeInfo& info);

}  // namespace pitchlight::io
