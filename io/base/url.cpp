#include "io/base/url.hpp"

#include <curl/curl.h>
#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <memory>
#include <mutex>
#include <new>

#include "io/base/text.hpp"

namespace pitchlight::io {
namespace {

namespace fs = std::filesystem;
using CurlText = std::unique_ptr<char, decltype(&curl_free)>;

struct Grant {
  Credentials credentials;
  bool allowed = false;
};

struct Grants {
  std::mutex mutex;
  std::map<std::string, Grant> by_url;
  bool allows_all = false;
};

Grants& grants() {
  static Grants all;
  return all;
}

bool is_empty(const Credentials& credentials) {
  return credentials.login.empty() && credentials.query.empty();
}

// It cannot quote the URL, in which a password would not have been found.
[[noreturn]] void malformed(std::string_view cause) {
  throw InputError(
      fmt::format("The URL is malformed: {}. In a password, write / as %2F, ? as %3F and # as %23.", cause));
}

// Without the steps "." and "..", which would lead out from under a URL that has been allowed.
std::string normalised(std::string text) {
  for (std::size_t at = 0; (at = text.find(' ', at)) != std::string::npos;) text.replace(at, 1, "%20");
  const std::unique_ptr<CURLU, decltype(&curl_url_cleanup)> url(curl_url(), curl_url_cleanup);
  char* written = nullptr;
  CURLUcode status = curl_url_set(url.get(), CURLUPART_URL, text.c_str(), 0);
  if (status == CURLUE_OK) status = curl_url_get(url.get(), CURLUPART_URL, &written, 0);
  if (status != CURLUE_OK) malformed(curl_url_strerror(status));
  text = CurlText(written, curl_free).get();
  const CurlText plain(curl_easy_unescape(nullptr, text.c_str(), 0, nullptr), curl_free);
  if (!plain || std::ranges::count(split(plain.get(), "/\\"), "..") > 0) malformed("it has a step \"..\"");
  return text;
}

std::pair<std::string, Credentials> taken_apart(const fs::path& path) {
  std::string text(trimmed(path.native()));
  Credentials credentials;
  text.resize(std::min(text.find('#'), text.size()));
  if (const std::size_t mark = text.find('?'); mark != std::string::npos) {
    credentials.query = text.substr(mark + 1);
    text.resize(mark);
  }
  const std::size_t host = text.find("://") + 3, at = text.substr(0, text.find('/', host)).rfind('@');
  if (at != std::string::npos) {
    credentials.login = text.substr(host, at - host);
    text.erase(host, at + 1 - host);
  }
  // Further slashes before the host would hide a password from the search above.
  if (text.size() == host || text[host] == '/') malformed("it names no server");
  text = normalised(text);
  // The URL of a store's metadata means the store, whose other files need the same credentials.
  if (is_one_of(fs::path(text).filename().native(), zarr_metadata_names))
    text.resize(std::max(text.rfind('/'), text.find('/', host)));
  while (text.ends_with('/')) text.pop_back();
  return {text, credentials};
}

// Taken for a file's name, such a URL would be quoted with its password.
void refuse_other_protocols(const fs::path& path) {
  const std::size_t end = path.native().find("://");
  const std::string protocol = lower_case(path.native().substr(0, end));
  if (end == std::string::npos || !is_one_of(protocol, "s3 gs gcs az abfs ftp ftps sftp")) return;
  throw InputError(fmt::format(
      "A URL must begin with https:// or http://, not {}://. A bucket has such an address too, as in "
      "https://BUCKET.s3.amazonaws.com/PATH or https://storage.googleapis.com/BUCKET/PATH.",
      protocol));
}

fs::path take_in(const fs::path& path, bool from_user) {
  if (!is_url(path)) return path;
  const auto [url, credentials] = taken_apart(path);
  const std::scoped_lock lock(grants().mutex);
  Grant& grant = grants().by_url[url];
  if (!is_empty(credentials) && (from_user || is_empty(grant.credentials))) grant.credentials = credentials;
  grant.allowed = grant.allowed || from_user;
  return url;
}

}  // namespace

bool is_url(const fs::path& path) {
  const std::string start = lower_case(std::string_view(path.native()).substr(0, 8));
  return start.starts_with("http://") || start.starts_with("https://");
}

fs::path bare_url(const fs::path& path) {
  return is_url(path) ? fs::path(taken_apart(path).first) : path;
}

fs::path url_from_file(const fs::path& path) {
  return take_in(path, false);
}

fs::path url_from_user(const fs::path& path) {
  refuse_other_protocols(path);
  return take_in(path, true);
}

void allow_every_url() {
  const std::scoped_lock lock(grants().mutex);
  grants().allows_all = true;
}

Credentials clearance_for(const fs::path& url) {
  const std::scoped_lock lock(grants().mutex);
  Grant found{.allowed = grants().allows_all};
  for (const auto& [above, grant] : grants().by_url) {  // The nearest comes last.
    if (!(url.native() + '/').starts_with(above + '/')) continue;
    found.allowed = found.allowed || grant.allowed;
    if (!is_empty(grant.credentials)) found.credentials = grant.credentials;
  }
  if (found.allowed) return found.credentials;
  throw NeedsNetwork(
      printable(fmt::format("The scene reads from {}, and nothing has been sent there. To let it "
                            "reach the network, give --allow-network.",
                            url.string())),
      url);
}

std::string url_escaped(std::string_view path) {
  std::string escaped;
  for (const std::string_view name : split(path, "/")) {
    const CurlText text(curl_easy_escape(nullptr, name.data(), static_cast<int>(name.size())), curl_free);
    if (!text) throw std::bad_alloc();
    escaped += fmt::format("{}{}", escaped.empty() ? "" : "/", text.get());
  }
  return escaped;
}

}  // namespace pitchlight::io
