#include "io/volume/zarr/node.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <exception>

namespace pitchlight::io::zarr {
namespace {

// Python writes these numbers as bare words, which are not JSON. Zarr itself puts them in quotes.
std::string with_words_quoted(std::string_view text) {
  constexpr std::array<std::string_view, 3> words{"NaN", "Infinity", "-Infinity"};
  std::string quoted;
  bool in_string = false;
  while (!text.empty()) {
    const auto* word =
        in_string ? words.end()
                  : std::ranges::find_if(words, [&](std::string_view one) { return text.starts_with(one); });
    if (word != words.end()) {
      quoted += fmt::format("\"{}\"", *word);
      text.remove_prefix(word->size());
      continue;
    }
    const std::string_view letter = text.substr(0, in_string && text.front() == '\\' ? 2 : 1);
    in_string = in_string != (letter == "\"");
    quoted += letter;
    text.remove_prefix(letter.size());
  }
  return quoted;
}

json::Field parse_object(const NodeReader& reader, const std::string& key, std::string_view text) {
  return reader.parsing(key, [&] {
    json::Field root = json::Field::parse(with_words_quoted(without_byte_order_mark(text)));
    if (!root.is_object()) root.refuse("must be an object");
    return root;
  });
}

std::optional<Node> read_version_3(const NodeReader& reader, const std::string& key) {
  Node node{key, 3};
  const auto text = reader.store->read_document(node.array_key(), reader.stop);
  if (!text) return std::nullopt;
  const json::Field root = parse_object(reader, node.array_key(), *text);
  reader.parsing(node.array_key(), [&] {
    if (root["zarr_format"].count() != 3) root["zarr_format"].refuse("must be 3");
    if (root["node_type"].text() == "array") node.array = root;
    node.attributes = root.find("attributes");
    if (node.attributes && !node.attributes->is_object()) node.attributes->refuse("must be an object");
    if (const auto consolidated = root.find("consolidated_metadata"))
      node.members = (*consolidated)["metadata"].keys();
  });
  return node;
}

std::optional<Node> read_version_2(const NodeReader& reader, const std::string& key) {
  Node node{key, 2};
  if (const auto text = reader.optional_document(node.attributes_key()))
    node.attributes = parse_object(reader, node.attributes_key(), *text);
  if (node.attributes && node.attributes->find("multiscales")) return node;
  if (const auto text = reader.optional_document(node.array_key()))
    node.array = parse_object(reader, node.array_key(), *text);
  if (node.array || node.attributes || reader.store->read_document(key_in(key, ".zgroup"), reader.stop))
    return node;
  return std::nullopt;
}

}  // namespace

std::optional<json::Field> Node::ome(std::string_view name) const {
  if (!attributes) return std::nullopt;
  const auto space = attributes->find("ome");
  if (auto found = space && space->is_object() ? space->find(name) : std::nullopt) return found;
  return attributes->find(name);
}

std::optional<Node> NodeReader::read(const std::string& key) const {
  if (stop.stop_requested()) throw Cancelled();
  std::exception_ptr refusal;
  for (const bool three : {version == 3, version != 3}) {
    try {
      if (auto node = three ? read_version_3(*this, key) : read_version_2(*this, key)) return node;
    } catch (const AccessRefused&) {
      if (!refusal) refusal = std::current_exception();
    }
  }
  if (refusal) std::rethrow_exception(refusal);
  return std::nullopt;
}

std::optional<Node> NodeReader::read_optional(const std::string& key) const {
  try {
    if (store->is_local()) return read(key);  // A folder may hold stores of both versions.
    return version == 3 ? read_version_3(*this, key) : read_version_2(*this, key);
  } catch (const AccessRefused&) {
    return std::nullopt;
  }
}

std::optional<std::string> NodeReader::optional_document(const std::string& key) const {
  try {
    return store->read_document(key, stop);
  } catch (const AccessRefused&) {
    return std::nullopt;
  }
}

std::vector<std::string> NodeReader::consolidated_members(const std::string& key) const {
  const std::string file = key_in(key, ".zmetadata");
  const auto text = optional_document(file);
  if (!text) return {};
  std::vector<std::string> paths =
      parsing(file, [&] { return parse_object(*this, file, *text)["metadata"].keys(); });
  for (std::string& path : paths) path = std::filesystem::path(path).parent_path();
  return paths;
}

}  // namespace pitchlight::io::zarr
