#include "io/volume/zarr/store.hpp"

#include <fmt/core.h>

#include "io/base/limits.hpp"
#include "io/base/text.hpp"
#include "render/base/quantities.hpp"

namespace pitchlight::io::zarr {

std::string key_in(std::string_view folder, std::string_view name) {
  return fmt::format("{}{}{}", folder, folder.empty() || name.empty() ? "" : "/", name);
}

std::string Store::resolve(std::string_view from, std::string_view path) const {
  // Some servers take a backslash for a slash.
  bool outside = path.starts_with('/') || path.find("://") != std::string_view::npos ||
                 path.find_first_of(std::string_view("\\\0", 2)) != std::string_view::npos;
  std::string key(from);
  for (const std::string_view name : split(path, "/")) {
    if (name == "..") {
      outside = outside || key.empty();
      key = std::filesystem::path(key).parent_path();
    } else if (name != ".") {
      key = key_in(key, name);
    }
  }
  if (outside || links_outside(key))
    refuse(place_of(from), fmt::format("The path \"{}\" leads outside the store.", path.substr(0, 200)));
  return key;
}

std::optional<std::string> Store::read_document(const std::string& key, const std::stop_token& stop) const {
  std::string text;
  const auto room = [&](std::uint64_t bytes) {
    text.resize(bytes);
    return std::as_writable_bytes(std::span(text));
  };
  if (!read(key, {Piece::Kind::document, 0, max_store_metadata_bytes}, room, stop)) return std::nullopt;
  return text;
}

Piece Store::within(const std::string& key, Piece piece, std::uint64_t size) const {
  if (!piece.is_partial()) {
    if (size <= piece.length) return {Piece::Kind::range, 0, size};
    refuse(place_of(key), fmt::format("The file has {} bytes, and no more than {} would make sense.",
                                      grouped(size), grouped(piece.length)));
  }
  if (piece.length > size || piece.offset > size - piece.length) {
    refuse(place_of(key),
           fmt::format("The shard is cut short, or its index is wrong: expected {} bytes{}, found {} in all.",
                       grouped(piece.length),
                       piece.offset == 0 ? "" : " after the first " + grouped(piece.offset), grouped(size)));
  }
  return {Piece::Kind::range, piece.kind == Piece::Kind::tail ? size - piece.length : piece.offset,
          piece.length};
}

}  // namespace pitchlight::io::zarr
