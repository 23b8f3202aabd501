#pragma once

#include <optional>
#include <string>
#include <vector>

#include "io/base/json.hpp"
#include "io/base/text.hpp"
#include "io/volume/zarr/store.hpp"

namespace pitchlight::io::zarr {

// A group or an array, as its metadata describes it.
struct Node {
  std::string key;
  int version = 3;                        // Of Zarr.
  std::optional<json::Field> array;       // Empty for a group.
  std::optional<json::Field> attributes;  // An object.
  std::vector<std::string> members;       // The paths within a group that its consolidated metadata lists.

  // An attribute of OME-Zarr, which keeps them under "ome" from 0.5 on.
  std::optional<json::Field> ome(std::string_view name) const;

  std::string array_key() const { return key_in(key, version == 3 ? "zarr.json" : ".zarray"); }
  std::string attributes_key() const { return key_in(key, version == 3 ? "zarr.json" : ".zattrs"); }
};

// Reads a store's metadata, for as long as it is being opened.
struct NodeReader {
  std::shared_ptr<const Store> store;
  std::stop_token stop;
  int version = 3;  // The one that is looked for first, to spare a server.

  // Empty where there is none. Throws AccessRefused where a server would not say.
  std::optional<Node> read(const std::string& key) const;

  // For what a store need not have. Some servers refuse to say that a file is absent.
  std::optional<Node> read_optional(const std::string& key) const;
  std::optional<std::string> optional_document(const std::string& key) const;

  // The paths in the consolidated metadata of a Zarr 2 group, which has a file of its own.
  std::vector<std::string> consolidated_members(const std::string& key) const;

  // Returns what `parse` does, and puts the file's name before the complaints of json::Field.
  template <class Parse>
  auto parsing(const std::string& key, const Parse& parse) const {
    try {
      return parse();
    } catch (const InputError& error) {
      if (std::string_view(error.what()).starts_with(printable(store->place_of("").string()) + "/")) throw;
      refuse(store->place_of(key), error.what());
    }
  }
};

}  // namespace pitchlight::io::zarr
