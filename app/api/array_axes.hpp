#pragma once

#include "io/volume/open_options.hpp"
#include "pitchlight/pitchlight.h"
#include "render/volume/array_source.hpp"

namespace pitchlight::api {

// What the axes of a caller's array mean. It refers to the array.
class ArrayAxes {
 public:
  // `letters` take the place of the array's own. Throws InputError for an array that is no volume.
  ArrayAxes(const pitchlight_array& array, std::string letters);

  const std::string& letters() const { return letters_; }
  // The entry of one of the array's lists for an axis, or `otherwise` if it has no such axis.
  std::int64_t along(char letter, const std::int64_t* list, std::int64_t otherwise) const;

  VolumeInfo info(const OpenOptions& options, const std::string& name) const;
  ArrayLayout layout() const;

 private:
  const pitchlight_array& array_;
  std::string letters_;
};

// Gives it the strides of an array with no gaps, and returns its bytes.
std::uint64_t pack(pitchlight_array& array);

}  // namespace pitchlight::api
