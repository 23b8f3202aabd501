#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

#include "render/base/errors.hpp"

namespace pitchlight::io::zarr {

// A part of one of a store's files.
struct Piece {
  enum class Kind {
    document,  // All of a file of metadata.
    whole,
    range,
    tail
  };

  Kind kind = Kind::whole;
  std::uint64_t offset = 0;  // Of a range.
  std::uint64_t length = 0;  // For a document or a whole file, the most that it may be.

  bool is_partial() const { return kind == Kind::range || kind == Kind::tail; }
};

// A server will not say whether it has a file.
struct AccessRefused : InputError {
  using InputError::InputError;
};

// Files by their keys, such as "0/c/1/0/2", read from any number of threads at once.
class Store {
 public:
  using Room = std::function<std::span<std::byte>(std::uint64_t bytes)>;

  virtual ~Store() = default;

  // Reads into the memory that `room` gives, and returns that. Empty where there is no such file. Throws an
  // InputError that names the file where the piece cannot be had.
  virtual std::optional<std::span<std::byte>> read(const std::string& key, Piece piece, const Room& room,
                                                   const std::stop_token& stop) const = 0;

  // False where asking would cost as much as reading.
  virtual bool is_known_absent(const std::string& /*key*/) const { return false; }

  // The file's path, or its URL with no credentials.
  virtual std::filesystem::path place_of(std::string_view key) const = 0;
  virtual bool is_local() const = 0;

  // The names of the folders in a folder. A server lists none.
  virtual std::vector<std::string> folders_in(const std::string& /*key*/) const { return {}; }

  // The key that metadata in the folder `from` means by `path`. Throws InputError where that leads outside
  // the store.
  std::string resolve(std::string_view from, std::string_view path) const;

  std::optional<std::string> read_document(const std::string& key, const std::stop_token& stop) const;

 protected:
  // The piece as a range of a file of `size` bytes. Throws InputError where the file is too short or long.
  Piece within(const std::string& key, Piece piece, std::uint64_t size) const;

 private:
  virtual bool links_outside(const std::string& /*key*/) const { return false; }
};

std::shared_ptr<const Store> folder_store(const std::filesystem::path& folder);

// "a/b", or "b" in the store's own folder, whose key is empty.
std::string key_in(std::string_view folder, std::string_view name);

}  // namespace pitchlight::io::zarr
