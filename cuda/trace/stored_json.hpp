#pragma once

#include <functional>
#include <nlohmann/json.hpp>
#include <utility>

#include "render/base/errors.hpp"

// What reading a record and reading a capture have in common.
namespace pitchlight::trace {

using Json = nlohmann::ordered_json;

struct StoredFormat {
  std::string_view name;
  std::uint64_t version = 0;
  std::string_view noun,
      option;  // For messages: what it is called, and the option of `trace` that makes one.
};

// Checks the text's format and version, and gives it to `parse`. Throws InputError, which says that the text
// is damaged if `parse` throws.
void read_stored(std::string_view text, const StoredFormat& format,
                 const std::function<void(const Json&)>& parse);

// The library would cast any number to the type that is asked for.
template <class Whole = std::uint64_t>
Whole as_whole(const Json& value, const char* name) {
  if (value.is_number_unsigned()
          ? !std::in_range<Whole>(value.get<std::uint64_t>())
          : !value.is_number_integer() || !std::in_range<Whole>(value.get<std::int64_t>()))
    throw InputError('"' + std::string(name) + "\" is not a whole number in its range.");
  return value.get<Whole>();
}

template <class Whole = std::uint64_t>
Whole whole(const Json& parent, const char* key) {
  return as_whole<Whole>(parent.at(key), key);
}

}  // namespace pitchlight::trace
