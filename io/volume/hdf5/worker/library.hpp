#pragma once

#include <hdf5.h>

#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "io/volume/hdf5/objects.hpp"

// What the worker does with libhdf5.
namespace pitchlight::io::hdf5 {

// Gives back the result of a call, unless that has failed.
template <class Result>
Result checked(Result result) {
  if (result < 0) throw std::runtime_error("libhdf5 has failed.");
  return result;
}

// Owns an identifier of any kind. Throws for one that stands for a failure.
class Handle {
 public:
  explicit Handle(hid_t id) : id_(checked(id)) {}
  ~Handle() { H5Idec_ref(id_); }
  Handle(const Handle&) = delete;
  Handle& operator=(const Handle&) = delete;

  hid_t operator*() const { return id_; }

 private:
  hid_t id_;
};

// The type in which values of `data` are handed over, which the caller owns.
hid_t delivered_type_of(hid_t data_set, const DataSet& data);

std::vector<Filter> filters_of(hid_t creation_properties);
DataSet describe_data_set(hid_t data_set);

// With its attributes and members.
Object describe_object(hid_t file, const std::string& name);

// Every data set, external link and unreadable object, each under one name and without attributes. False
// where there were too many objects to look at.
bool list_data_sets(hid_t file, std::vector<Object>& found);

// A ChunkHead and the box's values: still filtered where the box is one stored chunk, and else decoded.
std::string read_box(hid_t data_set, const DataSet& data, const std::vector<hsize_t>& origin,
                     const std::vector<hsize_t>& size);

}  // namespace pitchlight::io::hdf5
