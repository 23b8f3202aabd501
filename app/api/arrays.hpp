#pragma once

#include "io/volume/open_options.hpp"
#include "pitchlight/pitchlight.h"
#include "render/base/image.hpp"
#include "render/volume/volume_source.hpp"

// From a caller's description of an array to a source. All throw InputError for one that makes no sense.
namespace pitchlight::api {

// It waits for the array's stream. Of the options, the axes, the spacing and the magnitude apply.
SharedSource source_of(const pitchlight_array& array, const OpenOptions& options, const std::string& name);

// The same with the voxels as they are now, in memory of its own on the same device.
SharedSource copy_of(const pitchlight_array& array, const OpenOptions& options, const std::string& name);

// A caller's array that takes a picture.
class PictureArray {
 public:
  explicit PictureArray(const pitchlight_array& array);

  ImageSize size() const { return {static_cast<int>(array_.shape[1]), static_cast<int>(array_.shape[0])}; }
  void write(const Image& band, int top) const;

 private:
  pitchlight_array array_;
  bool on_device_;
};

}  // namespace pitchlight::api
