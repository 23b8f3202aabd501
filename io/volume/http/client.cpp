#include "io/volume/http/client.hpp"

#include <curl/curl.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <condition_variable>
#include <cstdlib>
#include <memory>
#include <mutex>
#include <new>
#include <span>

#include "io/base/text.hpp"

namespace pitchlight::io::http {
namespace {

using Clock = std::chrono::steady_clock;

CURLM* connections_of_thread() {
  static const CURLcode started = curl_global_init(CURL_GLOBAL_DEFAULT);
  thread_local const std::unique_ptr<CURLM, decltype(&curl_multi_cleanup)> multi(curl_multi_init(),
                                                                                 curl_multi_cleanup);
  if (started != CURLE_OK || !multi) throw std::bad_alloc();
  return multi.get();
}

// One attempt at a request.
class Transfer {
 public:
  explicit Transfer(const Request& request) : request_(request) {
    if (!easy_) throw std::bad_alloc();
    const auto& [login, query] = request.credentials;
    const std::string url = request.url + (query.empty() ? "" : "?") + query;
    set(CURLOPT_URL, url.c_str());
    if (!login.empty()) {
      // After a redirect, the library sends them to no other server.
      const std::size_t colon = std::min(login.find(':'), login.size());
      set(CURLOPT_USERNAME, unescaped(login.substr(0, colon)).get());
      set(CURLOPT_PASSWORD, unescaped(login.substr(std::min(colon + 1, login.size()))).get());
    }
    if (request.range) set(CURLOPT_RANGE, request.range->text().c_str());
    if (request.is_text) set(CURLOPT_ACCEPT_ENCODING, "");
    set(CURLOPT_NOBODY, request.head_only ? 1L : 0L);
    set(CURLOPT_PROTOCOLS_STR, "http,https");
    set(CURLOPT_REDIR_PROTOCOLS_STR, request.url.starts_with("https") ? "https" : "http,https");
    set(CURLOPT_FOLLOWLOCATION, 1L);
    set(CURLOPT_MAXREDIRS, 8L);
    set(CURLOPT_NOSIGNAL, 1L);
    set(CURLOPT_USERAGENT, "Pitchlight");
    set(CURLOPT_WRITEFUNCTION, &Transfer::on_bytes);
    set(CURLOPT_WRITEDATA, this);
    // The variables by which the curl program is told of an institute's certificates.
    for (const char* name : {"SSL_CERT_FILE", "CURL_CA_BUNDLE"}) {
      if (const char* file = std::getenv(name); file != nullptr && *file != 0) set(CURLOPT_CAINFO, file);
    }
    if (curl_multi_add_handle(multi_, easy_.get()) != CURLM_OK) throw std::bad_alloc();
  }
  ~Transfer() { curl_multi_remove_handle(multi_, easy_.get()); }
  Transfer(const Transfer&) = delete;
  Transfer& operator=(const Transfer&) = delete;

  CURLcode run(std::chrono::milliseconds silence, const std::stop_token& stop) {
    constexpr std::size_t least_progress = 1024;  // Bytes, so that a trickle counts as a stall.
    const std::stop_callback wake(stop, [this] { curl_multi_wakeup(multi_); });
    auto deadline = Clock::now() + silence;
    for (std::size_t counted = 0; !stop.stop_requested();) {
      int running = 0, left = 0;
      if (curl_multi_perform(multi_, &running) != CURLM_OK) return CURLE_OUT_OF_MEMORY;
      if (const CURLMsg* done = curl_multi_info_read(multi_, &left))
        return left_unread_ ? CURLE_OK : done->data.result;  // NOLINT(*-union-access)
      if (answer_.body.size() >= counted + least_progress) {
        counted = answer_.body.size();
        deadline = Clock::now() + silence;
      }
      const auto wait = std::chrono::ceil<std::chrono::milliseconds>(deadline - Clock::now());
      if (wait.count() <= 0) return CURLE_OPERATION_TIMEDOUT;
      curl_multi_poll(multi_, nullptr, 0, static_cast<int>(wait.count()), nullptr);
    }
    throw Cancelled();
  }

  long status() const { return info<long>(CURLINFO_RESPONSE_CODE); }
  std::chrono::seconds asked_pause() const {
    return std::chrono::seconds(info<curl_off_t>(CURLINFO_RETRY_AFTER));
  }

  Answer take_answer() {
    answer_.status = status();
    const std::string range = header("Content-Range"), modified = header("Last-Modified"),
                      tag = header("ETag");
    if (const auto parts = split(range, " -/"); parts.size() >= 3) {  // "bytes 0-99/1000" or "bytes */1000"
      answer_.file_bytes = to_count(parts.back());
      const Range asked = request_.range.value_or(Range());
      const std::uint64_t first = asked.first.value_or(answer_.file_bytes.value_or(0) - asked.bytes);
      answer_.is_as_asked = request_.range && answer_.status == 206 && answer_.body.size() == asked.bytes &&
                            (to_count(parts[1]) == first || (!asked.first && !answer_.file_bytes));
    } else if (answer_.status == 200) {
      answer_.file_bytes = to_count(header("Content-Length"));
      // With neither, a broken connection looks like the end.
      answer_.is_as_asked = !request_.range && (answer_.file_bytes || !header("Transfer-Encoding").empty());
    }
    if (!tag.empty() || !modified.empty())
      answer_.version = fmt::format("{} {}", tag.empty() ? modified : tag, answer_.file_bytes.value_or(0));
    answer_.too_new = !modified.empty() && curl_getdate(header("Date").c_str(), nullptr) <
                                               curl_getdate(modified.c_str(), nullptr) + 2;
    answer_.may_keep = header("Cache-Control").find("no-store") == std::string::npos;
    return std::move(answer_);
  }

 private:
  static std::unique_ptr<char, decltype(&curl_free)> unescaped(const std::string& text) {
    return {curl_easy_unescape(nullptr, text.c_str(), 0, nullptr), curl_free};
  }

  static std::size_t on_bytes(const char* data, std::size_t /*one*/, std::size_t count, Transfer* self) {
    try {
      self->left_unread_ = !self->take({reinterpret_cast<const std::byte*>(data), count});
      return self->left_unread_ ? 0 : count;
    } catch (const std::bad_alloc&) {
      return 0;
    }
  }

  bool take(std::span<const std::byte> bytes) {
    // The page of an error is read to its end if it is short, so that the connection can be used again.
    constexpr std::uint64_t most_ignored = 64 << 10;
    if (status() / 100 != 2) return (ignored_ += bytes.size()) <= most_ignored;
    std::vector<std::byte>& body = answer_.body;
    const auto announced = static_cast<std::uint64_t>(
        std::max<curl_off_t>(info<curl_off_t>(CURLINFO_CONTENT_LENGTH_DOWNLOAD_T), 0));
    answer_.too_long = std::max<std::uint64_t>(announced, body.size() + bytes.size()) > request_.most_bytes;
    if (answer_.too_long) return false;
    if (body.empty()) body.reserve(announced);
    body.insert(body.end(), bytes.begin(), bytes.end());
    return true;
  }

  template <class Value>
  void set(CURLoption option, Value value) {
    if (const CURLcode result = curl_easy_setopt(easy_.get(), option, value); result != CURLE_OK)
      refuse(request_.url, fmt::format("The request cannot be made: {}.", curl_easy_strerror(result)));
  }

  template <class Value>
  Value info(CURLINFO what) const {
    Value value{};
    curl_easy_getinfo(easy_.get(), what, &value);
    return value;
  }

  std::string header(const char* name) const {
    curl_header* found = nullptr;
    return curl_easy_header(easy_.get(), name, 0, CURLH_HEADER, -1, &found) == CURLHE_OK ? found->value : "";
  }

  const Request& request_;
  CURLM* multi_ = connections_of_thread();
  std::unique_ptr<CURL, decltype(&curl_easy_cleanup)> easy_{curl_easy_init(), curl_easy_cleanup};
  Answer answer_;
  std::uint64_t ignored_ = 0;
  bool left_unread_ = false;
};

bool may_pass(CURLcode failure) {
  return std::ranges::count(
             std::array{CURLE_COULDNT_CONNECT, CURLE_COULDNT_RESOLVE_HOST, CURLE_OPERATION_TIMEDOUT,
                        CURLE_PARTIAL_FILE, CURLE_GOT_NOTHING, CURLE_SEND_ERROR, CURLE_RECV_ERROR,
                        CURLE_SSL_CONNECT_ERROR, CURLE_HTTP2, CURLE_HTTP2_STREAM},
             failure) > 0;
}

bool means_later(long status) {
  return status == 408 || status == 429 || (status >= 500 && status != 501);
}

// The library's longer messages can quote the URL with its query.
std::string cause_of(CURLcode failure, const Patience& patience) {
  if (failure == CURLE_OPERATION_TIMEDOUT) {
    return fmt::format("The server stalled: it sent next to nothing for {:g} s.",
                       std::chrono::duration<double>(patience.silence).count());
  }
  if (failure == CURLE_PEER_FAILED_VERIFICATION) {
    return "The server's certificate is not trusted, has expired, or is another server's. If your institute "
           "signs its own, name its file of certificates in SSL_CERT_FILE.";
  }
  if (failure == CURLE_UNSUPPORTED_PROTOCOL)
    return "The server does not speak HTTP, or redirects to a protocol that is less safe.";
  return fmt::format("The server cannot be read: {}.", curl_easy_strerror(failure));
}

}  // namespace

std::string Range::text() const {
  return first ? fmt::format("{}-{}", *first, *first + bytes - 1) : fmt::format("-{}", bytes);
}

Answer fetch(const Request& request, const Patience& patience, const std::stop_token& stop) {
  std::chrono::milliseconds pause = patience.first_pause;
  for (int attempt = 1, stalls = 0;; ++attempt, pause *= 2) {
    {
      Transfer transfer(request);
      const CURLcode result = transfer.run(patience.silence, stop);
      if (result == CURLE_OPERATION_TIMEDOUT) ++stalls;
      const bool last = attempt >= patience.attempts || stalls == 2;
      if (result == CURLE_OK && (last || !means_later(transfer.status()))) return transfer.take_answer();
      if (result != CURLE_OK && (last || !may_pass(result))) refuse(request.url, cause_of(result, patience));
      const std::chrono::seconds asked = std::min(transfer.asked_pause(), std::chrono::seconds(5));
      pause = std::max<std::chrono::milliseconds>(pause, asked);
    }
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any().wait_for(lock, stop, pause, [] { return false; });
    if (stop.stop_requested()) throw Cancelled();
  }
}

}  // namespace pitchlight::io::http
