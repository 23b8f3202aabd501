#include "cuda/trace/stored_json.hpp"

#include <fmt/core.h>

namespace pitchlight::trace {
namespace {

constexpr std::size_t deepest_nesting = 16, most_members = 256, most_values = 4'000'000;

// Before parsing, whose time grows with the square of an object's size, and its memory with the count of
// values.
void check_shape(std::string_view text, std::string_view noun) {
  std::vector<std::size_t> members{0};  // Of each list or object that is open.
  std::size_t values = 0;
  bool quoted = false;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char letter = text[i];
    if (letter == '\\') ++i;
    if (letter == '"') quoted = !quoted;
    if (quoted) continue;
    if (letter == '[' || letter == '{') members.push_back(0);
    if ((letter == ']' || letter == '}') && members.size() > 1) members.pop_back();
    if (members.size() > deepest_nesting)
      throw InputError(fmt::format("This is not a {}: it is nested too deeply.", noun));
    if ((letter == ':' && ++members.back() > most_members) || (letter == ',' && ++values > most_values))
      throw InputError(fmt::format("This is not a {}: it has too many values.", noun));
  }
}

}  // namespace

void read_stored(std::string_view text, const StoredFormat& format,
                 const std::function<void(const Json&)>& parse) {
  check_shape(text, format.noun);
  const auto damaged = [&](const std::exception& error) {
    return InputError(fmt::format("The {} is damaged: {}", format.noun, error.what()));
  };
  std::optional<std::uint64_t> version;
  try {
    const Json json = Json::parse(text);
    if (json.is_object() && json.value("format", "") == format.name) version = whole(json, "version");
    if (version == format.version) return parse(json);
  } catch (const Json::exception& error) {
    throw damaged(error);
  } catch (const InputError& error) {
    throw damaged(error);
  }
  if (!version) {
    throw InputError(fmt::format("This is not a {}. Make one with: pitchlight trace {} -- PROGRAM",
                                 format.noun, format.option));
  }
  throw InputError(fmt::format("The {} has version {}, and this Pitchlight reads version {}.", format.noun,
                               *version, format.version));
}

}  // namespace pitchlight::trace
