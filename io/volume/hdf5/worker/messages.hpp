#pragma once

#include <nlohmann/json.hpp>

#include <array>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "io/volume/hdf5/objects.hpp"
#include "os/worker.hpp"

// What passes between the reader and the program that runs libhdf5. It is CBOR, which takes names in any
// encoding, except for the answer with a chunk: that is a ChunkHead, followed by the chunk.
namespace pitchlight::io::hdf5 {

// Raise the version when a message changes.
inline constexpr WorkerProgram worker_program{.name = "pitchlight-hdf5", .version = "1"};

enum class Question { object, data_sets, chunk };

struct Request {
  Question question = Question::object;
  std::string file;
  std::uint64_t opening = 0;  // The worker keeps the file open for as long as this stays the same.
  std::string object;
  // For a chunk. The data set must still have this type.
  StoredType type;
  bool big_endian = false;
  std::vector<std::uint64_t> origin, size;
};

struct Description {
  std::string fault;  // Why the file cannot be opened.
  std::vector<Object> objects;
  bool complete = true;
};

// The filters that have yet to be undone, in the order in which they were applied.
struct ChunkHead {
  std::uint64_t count = 0;
  std::array<Filter, 8> filters{};
};

}  // namespace pitchlight::io::hdf5

namespace pitchlight::io {
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(StoredType, kind, bytes)
}

namespace pitchlight::io::hdf5 {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Attribute, texts, numbers)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(DataSet, shape, chunk, type, big_endian, offset, library_decodes, fault)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Object, kind, name, attributes, members, data)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Request, question, file, opening, object, type, big_endian, origin, size)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Description, fault, objects, complete)

template <class Message>
std::string pack(const Message& message) {
  std::string bytes;
  nlohmann::json::to_cbor(message, bytes);
  return bytes;
}

template <class Message>
Message unpack(std::string_view bytes) {
  return nlohmann::json::from_cbor(bytes).get<Message>();
}

}  // namespace pitchlight::io::hdf5
