#include "io/volume/http/downloads.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <random>

#include "io/base/text.hpp"

namespace pitchlight::io::http {
namespace {

// An entry is the body, a line break, and the file's version.
std::string key_of(const Request& request) {
  return fmt::format("download 1 {} {}", request.url, request.range ? request.range->text() : "");
}

constexpr std::string_view mark_start = "one run ";

}  // namespace

DiskCache& user_downloads() {
  constexpr std::uint64_t most_bytes = std::uint64_t{8} << 30;
  static DiskCache cache(user_cache_folder("downloads"), most_bytes);
  return cache;
}

Downloads::Downloads(DiskCache& disk, Patience patience) : disk_(disk), patience_(patience) {
  std::random_device random;
  own_mark_ = fmt::format("{}{} {} ", mark_start, random(), random());
}

std::optional<std::string> Downloads::version_of(const std::string& url) {
  const std::scoped_lock lock(mutex_);
  const auto found = versions_.find(url);
  return found == versions_.end() ? std::nullopt : std::optional(found->second);
}

void Downloads::set_version(const std::string& url, const std::string& version) {
  constexpr std::size_t most_versions = 1 << 16;
  const std::scoped_lock lock(mutex_);
  if (versions_.size() >= most_versions) versions_.clear();
  versions_[url] = version;
}

std::optional<std::vector<std::byte>> Downloads::load(const Request& request, const std::stop_token& stop) {
  std::optional<std::vector<std::byte>> entry = disk_.load(key_of(request));
  if (!entry) return std::nullopt;
  const std::string_view text(reinterpret_cast<const char*>(entry->data()), entry->size());
  const std::size_t body_bytes = text.rfind('\n');
  if (body_bytes > request.most_bytes) return std::nullopt;
  const std::string_view kept = text.substr(body_bytes + 1);
  std::optional<std::string> now = version_of(request.url);
  if (!now && !kept.starts_with(mark_start)) {
    // If-Modified-Since would miss a file that has been replaced by an older one.
    const Answer head = http::fetch({request.url, request.credentials, {}, 0, true}, patience_, stop);
    if (head.status == 200 && head.version == kept) set_version(request.url, *(now = head.version));
  }
  if (!now || (kept != *now && kept != own_mark_ + *now)) return std::nullopt;
  entry->resize(body_bytes);
  return entry;
}

Answer Downloads::fetch(const Request& request, const std::stop_token& stop) {
  if (auto body = load(request, stop))
    return {.status = request.range ? 206 : 200, .body = *std::move(body), .is_as_asked = true};
  Answer answer = http::fetch(request, patience_, stop);
  if (answer.status / 100 != 2 || answer.too_long) return answer;
  if (request.range && version_of(request.url).value_or(answer.version) != answer.version)
    refuse(request.url, "The file has changed on the server since it was first read. Open the store again.");
  set_version(request.url, answer.version);
  if (answer.is_as_asked && answer.may_keep) {
    const bool lasts = !answer.version.empty() && !answer.too_new;
    const std::string ending = fmt::format("\n{}{}", lasts ? "" : own_mark_, answer.version);
    std::vector<std::byte> entry = answer.body;
    std::ranges::copy(std::as_bytes(std::span(ending)), std::back_inserter(entry));
    disk_.save(key_of(request), entry);
  }
  return answer;
}

}  // namespace pitchlight::io::http
