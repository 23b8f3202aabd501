#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace pitchlight::io {

// The lines of a header, whichever way they end, after any byte order mark.
class Lines {
 public:
  explicit Lines(std::string_view text);

  std::optional<std::string_view> next();               // Without the blanks around it.
  std::uint64_t position() const { return position_; }  // Of the next line, in bytes.
  void skip(std::uint64_t bytes);

 private:
  std::string_view text_;
  std::uint64_t position_ = 0;
  bool bare_returns_ = false;
};

// "Key = value" or "Key: value" lines. Keys match in any case. A parameter `keys` lists the other names that
// a field has, separated by blanks. Each getter throws InputError for a value that is not what it should be.
class Fields {
 public:
  // Reads to the end, or up to and including the field `last`.
  Fields(std::filesystem::path path, Lines& lines, std::string_view last = {});

  bool has(std::string_view keys) const { return find(keys).has_value(); }
  std::optional<std::string> find(std::string_view keys) const;
  std::string text(std::string_view keys) const;  // The field must be there, as for numbers().
  std::string word(std::string_view keys) const;  // The first, in lower case. Empty for a missing field.
  std::vector<double> numbers(std::string_view keys, std::size_t count) const;
  double number(std::string_view keys, double otherwise) const;

 private:
  std::filesystem::path path_;
  std::map<std::string, std::string> values_;
};

}  // namespace pitchlight::io
