#include "io/volume/zarr/http_store.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <deque>
#include <mutex>
#include <utility>

#include "io/base/text.hpp"
#include "render/base/quantities.hpp"

namespace pitchlight::io::zarr {
namespace {

using Body = std::vector<std::byte>;

// A server that knows no ranges sends whole shards. This much of those is held for their other chunks.
constexpr std::uint64_t most_unasked_bytes = 256 << 20;

std::span<std::byte> deliver(std::span<const std::byte> bytes, const Store::Room& room) {
  const std::span<std::byte> out = room(bytes.size());
  std::ranges::copy(bytes, out.begin());
  return out;
}

class HttpStore final : public Store {
 public:
  HttpStore(const std::filesystem::path& url, DiskCache& disk, http::Patience patience)
      : url_(url), credentials_(clearance_for(url)), downloads_(disk, patience) {}

  std::optional<std::span<std::byte>> read(const std::string& key, Piece piece, const Room& room,
                                           const std::stop_token& stop) const override {
    std::shared_ptr<const Body> whole = piece.is_partial() ? find_shard(key) : nullptr;
    if (!whole) {
      http::Answer answer = ask(key, piece, stop);
      if (answer.status == 404 || answer.status == 410) return std::nullopt;
      check(key, piece, answer);
      if (answer.status == 206) return deliver(answer.body, room);
      whole = std::make_shared<Body>(std::move(answer.body));
      if (piece.is_partial()) hold_shard(key, whole);
    }
    const Piece range = within(key, piece, whole->size());
    return deliver(std::span(*whole).subspan(range.offset, range.length), room);
  }

  std::filesystem::path place_of(std::string_view key) const override {
    return key_in(url_, url_escaped(key));
  }
  bool is_local() const override { return false; }

 private:
  http::Answer ask(const std::string& key, Piece piece, const std::stop_token& stop) const {
    http::Request request{place_of(key), credentials_, {}, piece.length};
    request.is_text = piece.kind == Piece::Kind::document;
    if (request.is_text) return http::fetch(request, downloads_.patience(), stop);
    if (!piece.is_partial()) return downloads_.fetch(request, stop);
    request.most_bytes = std::max(piece.length, most_unasked_bytes);
    request.range = {piece.kind == Piece::Kind::tail ? std::nullopt : std::optional(piece.offset),
                     piece.length};
    http::Answer answer = downloads_.fetch(request, stop);
    if (request.range->first || !(answer.status == 400 || answer.status == 416 || answer.too_long))
      return answer;
    // Some servers know only ranges that are counted from the start.
    const http::Answer head =
        http::fetch({request.url, credentials_, {}, 0, true}, downloads_.patience(), stop);
    if (head.status != 200 || !head.file_bytes) return answer;
    request.range->first = within(key, piece, *head.file_bytes).offset;
    return downloads_.fetch(request, stop);
  }

  void check(const std::string& key, Piece piece, const http::Answer& answer) const {
    if (answer.status == 401 || answer.status == 403) {
      throw AccessRefused(
          printable(fmt::format("{}: The server refuses it (HTTP {}). If it needs a password or a token, "
                                "give the store's whole URL, since those are never saved.",
                                place_of(key).string(), answer.status)));
    }
    if (answer.file_bytes && (answer.status / 100 == 2 || answer.status == 416))
      within(key, piece, *answer.file_bytes);
    if (answer.status != 200 && !(answer.status == 206 && piece.is_partial()))
      refuse(place_of(key), fmt::format("The server answers with HTTP {}.", answer.status));
    if (answer.too_long && piece.is_partial() && answer.status == 200) {
      refuse(place_of(key), fmt::format("The server does not serve ranges, which a shard of over {} needs.",
                                        binary_size(most_unasked_bytes)));
    }
    if (answer.too_long || (answer.status == 206 && !answer.is_as_asked))
      refuse(place_of(key), "The server sent other bytes than were asked for.");
  }

  std::shared_ptr<const Body> find_shard(const std::string& key) const {
    const std::scoped_lock lock(mutex_);
    const auto found = std::ranges::find(shards_, key, &Shard::key);
    return found == shards_.end() ? nullptr : found->bytes;
  }

  void hold_shard(const std::string& key, std::shared_ptr<const Body> bytes) const {
    constexpr std::size_t most_shards = 1024;
    const std::scoped_lock lock(mutex_);
    held_bytes_ += bytes->size();
    shards_.push_back({key, std::move(bytes)});
    for (; held_bytes_ > most_unasked_bytes || shards_.size() > most_shards; shards_.pop_front())
      held_bytes_ -= shards_.front().bytes->size();
  }

  struct Shard {
    std::string key;
    std::shared_ptr<const Body> bytes;
  };

  std::string url_;
  Credentials credentials_;
  mutable http::Downloads downloads_;
  mutable std::mutex mutex_;
  mutable std::deque<Shard> shards_;
  mutable std::uint64_t held_bytes_ = 0;
};

}  // namespace

std::shared_ptr<const Store> http_store(const std::filesystem::path& url, DiskCache& disk,
                                        http::Patience patience) {
  return std::make_shared<HttpStore>(url, disk, patience);
}

}  // namespace pitchlight::io::zarr
