#include "app/session/recent_files.hpp"

#include <algorithm>
#include <utility>

#include "io/base/json.hpp"
#include "io/base/json_writer.hpp"
#include "io/base/url.hpp"
#include "io/base/whole_file.hpp"

namespace pitchlight {
namespace {

constexpr std::size_t most_recent_files = 12;
constexpr std::uint64_t recent_format_version = 2;  // Version 1 differs only in having no lists of bytes.
constexpr const char* list_name = "recent.json";

}  // namespace

RecentFiles::RecentFiles(StateFolder state) : state_(std::move(state)) {
  load();
}

void RecentFiles::load() {
  state_.read([this] {
    const json::Field root = json::Field::parse(read_whole_file(state_ / list_name, 1 << 20));
    if (root["version"].count() > recent_format_version) return;
    paths_.clear();
    for (const json::Field& path : root["files"].items()) paths_.emplace_back(path.bytes());
  });
}

void RecentFiles::store() const {
  json::Value files = json::Value::array();
  for (const std::filesystem::path& path : paths_) files.push_back(json::bytes(path.string()));
  state_.write(list_name, json::to_text({{"version", recent_format_version}, {"files", files}}));
}

void RecentFiles::add(const std::filesystem::path& path) {
  const auto put_first = [this,
                          whole = io::is_url(path) ? io::bare_url(path) : absolute(path).lexically_normal()] {
    std::erase_if(paths_, [&](const std::filesystem::path& listed) {
      std::error_code missing;
      return listed == whole || equivalent(listed, whole, missing);
    });
    paths_.insert(paths_.begin(), whole);
    paths_.resize(std::min(paths_.size(), most_recent_files));
  };
  const bool stored = state_.change([&] {
    load();  // Another window may have added to the list.
    put_first();
    store();
  });
  if (!stored) put_first();
}

void RecentFiles::clear() {
  paths_.clear();
  state_.change([this] { store(); });
}

}  // namespace pitchlight
