#pragma once

#include <mutex>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "io/base/disk_cache.hpp"
#include "io/volume/http/client.hpp"

namespace pitchlight::io::http {

// The bounded folder in the user's cache.
DiskCache& user_downloads();

// Keeps the answers for one open store on disk. What an earlier run kept is used only once the server has
// said that the file is still the same, which it is asked once for each file.
class Downloads {
 public:
  Downloads(DiskCache& disk, Patience patience);

  // As http::fetch. Throws InputError where a range comes from another version of a file than the ranges
  // before it.
  Answer fetch(const Request& request, const std::stop_token& stop);

  const Patience& patience() const { return patience_; }

 private:
  std::optional<std::vector<std::byte>> load(const Request& request, const std::stop_token& stop);
  std::optional<std::string> version_of(const std::string& url);
  void set_version(const std::string& url, const std::string& version);

  DiskCache& disk_;
  Patience patience_;
  std::string own_mark_;  // On what is of no use to a later run, since no version vouches for it.
  std::mutex mutex_;
  std::unordered_map<std::string, std::string> versions_;  // By URL.
};

}  // namespace pitchlight::io::http
