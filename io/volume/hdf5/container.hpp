#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

#include "io/volume/data/chunked_array.hpp"
#include "io/volume/hdf5/objects.hpp"
#include "os/worker.hpp"

namespace pitchlight::io::hdf5 {

struct Request;
struct Description;

inline constexpr std::string_view unreadable_cause =
    "cannot be read: it is corrupt, or in a newer format than this system's libhdf5 knows.";

// An HDF5 file, which libhdf5 reads for us in other processes. Any thread may use it, and damage is thrown as
// an InputError.
class Container {
 public:
  struct Listing {
    std::vector<Object> objects;  // All but the groups, without their attributes.
    bool complete = true;
  };

  explicit Container(const std::filesystem::path& path);

  const std::filesystem::path& path() const { return path_; }
  Object object(const std::string& name, const std::stop_token& stop) const;  // Never an unreadable one.
  Listing data_sets(const std::stop_token& stop) const;

  // The boxes in which a data set is best read. Refuses one whose values cannot be read.
  ArrayShape box_for(const Object& data_set) const;

  // Fills `out` with a box of the data set `name`, which must be of the type of `like`.
  void read_box(const std::string& name, const DataSet& like, const ArrayShape& origin,
                const ArrayShape& size, std::span<std::byte> out, const std::stop_token& stop) const;

 private:
  std::optional<std::string> ask(Request request, std::uint64_t most_bytes,
                                 const std::stop_token& stop) const;
  Description describe(Request request, const std::stop_token& stop) const;

  std::filesystem::path path_, whole_path_;
  std::uint64_t opening_;
  std::shared_ptr<WorkerPool> workers_;
};

std::endian order_of(const DataSet& data);

// The first text of an attribute, without the blanks around it. Empty where there is none.
std::string text_in(const Object& object, const std::string& attribute);

// Whether they are stored as numbers or as text.
std::vector<double> numbers_in(const Object& object, const std::string& attribute);

}  // namespace pitchlight::io::hdf5
