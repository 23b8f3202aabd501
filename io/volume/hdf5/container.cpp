#include "io/volume/hdf5/container.hpp"

#include <fmt/format.h>
#include <tbb/info.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <utility>

#include "io/base/limits.hpp"
#include "io/base/text.hpp"
#include "io/volume/data/byte_order.hpp"
#include "io/volume/hdf5/filters.hpp"
#include "io/volume/hdf5/worker/messages.hpp"
#include "render/base/quantities.hpp"

namespace pitchlight::io::hdf5 {
namespace {

// Below the first, asking for a chunk costs more than decoding it, so neighbours are read together.
constexpr std::uint64_t least_chunk_bytes = 8 << 10, joined_bytes = 128 << 10;
constexpr std::uint64_t max_chunk_bytes = std::uint64_t{1} << 32;  // As in the format.

std::uint64_t next_opening() {
  static std::atomic<std::uint64_t> count;
  return ++count;
}

}  // namespace

Container::Container(const std::filesystem::path& path)
    : path_(path),
      whole_path_(absolute(path)),
      opening_(next_opening()),
      workers_(WorkerPool::of(worker_program)) {}

std::optional<std::string> Container::ask(Request request, std::uint64_t most_bytes,
                                          const std::stop_token& stop) const {
  request.file = whole_path_;
  request.opening = opening_;
  // They mostly only fetch, so a few keep every core busy.
  constexpr int most_workers = 8;
  return workers_->ask(pack(request), most_bytes, std::min(tbb::info::default_concurrency(), most_workers),
                       stop);
}

Description Container::describe(Request request, const std::stop_token& stop) const {
  const std::string subject =
      request.object.size() <= 1 ? "The HDF5 file's list of contents" : request.object;
  const std::optional<std::string> answer = ask(std::move(request), max_metadata_bytes, stop);
  if (!answer) refuse(path_, fmt::format("{} {}", subject, unreadable_cause));
  auto description = unpack<Description>(*answer);
  if (!description.fault.empty())
    refuse(path_, fmt::format("The HDF5 file is cut short or corrupt ({}).", description.fault));
  return description;
}

Object Container::object(const std::string& name, const std::stop_token& stop) const {
  Object found = describe({.question = Question::object, .object = name}, stop).objects.at(0);
  if (found.kind == Object::Kind::unreadable) refuse(path_, fmt::format("{} {}", name, unreadable_cause));
  return found;
}

Container::Listing Container::data_sets(const std::stop_token& stop) const {
  Description description = describe({.question = Question::data_sets}, stop);
  return {std::move(description.objects), description.complete};
}

ArrayShape Container::box_for(const Object& data_set) const {
  const DataSet& data = data_set.data;
  const auto stop_at = [&](std::string_view fault) {
    refuse(path_, fmt::format("The data set {} {}", data_set.name, fault));
  };
  if (!data.fault.empty()) stop_at(data.fault);
  if (!delivered_type(data.type)) stop_at("does not hold plain numbers.");
  ArrayShape box = data.chunk.empty() ? ArrayShape(data.shape.size(), 1) : data.chunk;
  auto bytes = static_cast<double>(data.type.bytes);
  for (const std::uint64_t length : box) bytes *= static_cast<double>(length);
  if (bytes == 0 || bytes >= max_chunk_bytes) {
    stop_at(fmt::format("has chunks of ({}), which is impossible: a chunk must be smaller than {}.",
                        fmt::join(box, ", "), binary_size(max_chunk_bytes)));
  }
  if (bytes < least_chunk_bytes && data.library_decodes) {
    for (std::size_t axis = box.size(); axis-- > 0;) {
      const std::uint64_t wanted = divide_up(joined_bytes, value_count(box) * data.type.bytes);
      box[axis] *= std::clamp<std::uint64_t>(divide_up(data.shape[axis], box[axis]), 1, wanted);
    }
  }
  require_chunk_memory(box, data.type.bytes, path_);
  return box;
}

void Container::read_box(const std::string& name, const DataSet& like, const ArrayShape& origin,
                         const ArrayShape& size, std::span<std::byte> out,
                         const std::stop_token& stop) const {
  // No codec makes a chunk much longer, except by a header.
  const std::optional<std::string> answer = ask({.question = Question::chunk,
                                                 .object = name,
                                                 .type = like.type,
                                                 .big_endian = like.big_endian,
                                                 .origin = origin,
                                                 .size = size},
                                                2 * out.size() + 4096, stop);
  Unfiltered result = Unfiltered::corrupt;
  if (answer && answer->size() >= sizeof(ChunkHead)) {
    const auto head = number_at<ChunkHead>(*answer, 0, std::endian::native);
    result = undo_filters(std::span(head.filters).first(std::min(head.count, head.filters.size())),
                          std::as_bytes(std::span(*answer)).subspan(sizeof head), out);
  }
  if (result == Unfiltered::whole) return;
  refuse(path_, fmt::format(
                    "The chunk at ({}) of {} {}.", fmt::join(origin, ", "), name,
                    result == Unfiltered::wrong_checksum ? "fails its checksum" : "is cut short or corrupt"));
}

std::endian order_of(const DataSet& data) {
  return data.big_endian ? std::endian::big : std::endian::little;
}

std::string text_in(const Object& object, const std::string& attribute) {
  const auto found = object.attributes.find(attribute);
  if (found == object.attributes.end() || found->second.texts.empty()) return "";
  return std::string(trimmed(found->second.texts.front()));
}

std::vector<double> numbers_in(const Object& object, const std::string& attribute) {
  const auto found = object.attributes.find(attribute);
  std::vector<double> numbers =
      found == object.attributes.end() ? std::vector<double>() : found->second.numbers;
  const std::string text = text_in(object, attribute);
  for (const std::string_view word : split(text)) numbers.push_back(to_decimal(word).value_or(NAN));
  if (!std::ranges::all_of(numbers, [](double number) { return std::isfinite(number); })) numbers.clear();
  return numbers;
}

}  // namespace pitchlight::io::hdf5
