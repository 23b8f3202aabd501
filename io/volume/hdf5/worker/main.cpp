// Runs libhdf5 for io/volume/hdf5/container.cpp. The library crashes or hangs on some damaged files, and
// serves one thread at a time.
#include <algorithm>
#include <cstdlib>
#include <exception>
#include <functional>
#include <map>
#include <numeric>
#include <optional>
#include <span>
#include <string>

#include "io/volume/hdf5/worker/library.hpp"
#include "io/volume/hdf5/worker/messages.hpp"

namespace pitchlight::io::hdf5 {
namespace {

constexpr unsigned seconds_per_request = 30;  // After which the library is taken to hang.
constexpr std::uint64_t slowest_bytes_per_second = 1 << 20;
constexpr std::uint64_t library_bytes = 512 << 20, working_chunks = 6;

// The innermost of the library's reasons for its last failure.
std::string last_failure() {
  std::string reason;
  const auto keep = [](unsigned depth, const H5E_error2_t* error, void* kept) noexcept {
    if (depth == 0 && error->desc != nullptr) *static_cast<std::string*>(kept) = error->desc;
    return 0;
  };
  H5Ewalk2(H5E_DEFAULT, H5E_WALK_UPWARD, keep, &reason);
  return reason.empty() ? "it cannot be opened" : reason;
}

class Server {
 public:
  std::optional<std::string> answer(const Request& request) {
    const std::uint64_t bytes =
        std::accumulate(request.size.begin(), request.size.end(), request.type.bytes, std::multiplies());
    limit_request(seconds_per_request + static_cast<unsigned>(bytes / slowest_bytes_per_second),
                  library_bytes + working_chunks * bytes);
    Description description{.fault = open(request)};
    if (!file_) return request.question == Question::chunk ? std::nullopt : std::optional(pack(description));
    const hid_t file = **file_;
    if (request.question == Question::chunk) return read_chunk(file, request);
    if (request.question == Question::object) description.objects = {describe_object(file, request.object)};
    if (request.question == Question::data_sets)
      description.complete = list_data_sets(file, description.objects);
    return pack(description);
  }

 private:
  struct OpenDataSet {
    OpenDataSet(hid_t file, const std::string& name)
        : handle(H5Dopen2(file, name.c_str(), H5P_DEFAULT)), data(describe_data_set(*handle)) {}

    Handle handle;
    DataSet data;
  };

  // Returns why it failed, if it did.
  std::string open(const Request& request) {
    if (file_ && opening_ == request.opening) return "";
    data_sets_.clear();
    file_.reset();
    const Handle access(H5Pcreate(H5P_FILE_ACCESS));
    checked(H5Pset_fapl_sec2(*access));
    checked(H5Pset_cache(*access, 0, 0, 0, 0));  // The reader keeps the chunks.
    const hid_t id = H5Fopen(request.file.c_str(), H5F_ACC_RDONLY, *access);
    if (id < 0) return last_failure();
    file_.emplace(id);
    opening_ = request.opening;
    return "";
  }

  std::optional<std::string> read_chunk(hid_t file, const Request& request) {
    constexpr std::size_t most_open = 64;
    if (data_sets_.size() > most_open) data_sets_.clear();
    const auto& [handle, data] = data_sets_.try_emplace(request.object, file, request.object).first->second;
    if (!data.fault.empty() || data.type != request.type || data.big_endian != request.big_endian ||
        !std::ranges::equal(request.origin, data.shape, std::less()))
      return std::nullopt;
    return read_box(*handle, data, {request.origin.begin(), request.origin.end()},
                    {request.size.begin(), request.size.end()});
  }

  std::uint64_t opening_ = 0;
  std::optional<Handle> file_;
  std::map<std::string, OpenDataSet> data_sets_;
};

// No file may lead to another, or have code loaded for it.
bool confine_library() {
  // A lock would keep the file's writer out, and fails on some network drives.
  setenv("HDF5_USE_FILE_LOCKING", "FALSE", 1);
  setenv("HDF5_PLUGIN_PRELOAD", "::", 1);
  unsetenv("HDF5_VOL_CONNECTOR");
  unsetenv("HDF5_DRIVER");
  return H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr) >= 0 && H5PLset_loading_state(0) >= 0 &&
         H5Lunregister(H5L_TYPE_EXTERNAL) >= 0;
}

}  // namespace
}  // namespace pitchlight::io::hdf5

int main(int count, char** words) {
  using namespace pitchlight::io::hdf5;
  if (!confine_library()) return 1;
  Server server;
  return pitchlight::serve_requests(worker_program, std::span(words, count),
                                    [&](std::string_view request) -> std::optional<std::string> {
                                      try {
                                        return server.answer(unpack<Request>(request));
                                      } catch (const std::exception&) {
                                        return std::nullopt;
                                      }
                                    });
}
