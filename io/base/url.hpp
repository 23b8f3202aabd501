#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <utility>

#include "render/base/errors.hpp"

// An HTTP or HTTPS URL stands wherever a volume's path does, but only bare: its user, password and query are
// taken off as it enters the program, and stay in memory here. So nothing that is saved or shown has them.
namespace pitchlight::io {

// A scene names a URL that the user has not typed, and has not agreed to.
struct NeedsNetwork : InputError {
  NeedsNetwork(const std::string& message, std::filesystem::path wanted)
      : InputError(message), url(std::move(wanted)) {}

  std::filesystem::path url;
};

inline constexpr std::string_view zarr_metadata_names = "zarr.json .zarray .zgroup .zattrs .zmetadata";

struct Credentials {
  std::string login;  // "user:password", percent-encoded.
  std::string query;  // Without the question mark.
};

bool is_url(const std::filesystem::path& path);

// Each returns a URL bare, with no slash at its end, and any other path as it is. Each throws InputError for
// a URL that is malformed.
std::filesystem::path bare_url(const std::filesystem::path& path);
// It also keeps the credentials, for that URL and all below it, unless there are some already.
std::filesystem::path url_from_file(const std::filesystem::path& path);
// It also keeps the credentials, allows that URL and all below it to be reached, and refuses s3:// and the
// like.
std::filesystem::path url_from_user(const std::filesystem::path& path);

void allow_every_url();

// For a request to a bare URL. Throws NeedsNetwork unless it may be reached.
Credentials clearance_for(const std::filesystem::path& url);

// For the path of a URL: all but letters, digits and "/-._~" are percent-encoded.
std::string url_escaped(std::string_view path);

}  // namespace pitchlight::io
