#pragma once

#include <filesystem>
#include <string>

#include "render/base/progress.hpp"
#include "render/volume/volume_source.hpp"

namespace pitchlight::io {

// A header, and the order of the voxels that follow it in this machine's byte order.
struct FileForm {
  enum class Order { xyzct, xyztc, cxyzt };  // The fastest first.

  std::string header;
  Order order = Order::xyzct;
};

FileForm nrrd_form(const VolumeInfo& info);  // It has no slope or intercept.
FileForm nifti_form(const VolumeInfo& info);

// The file is put together in the folder OUTPUT.unfinished, and replaces `output` once it is whole.
void write_single_file(const VolumeSource& source, const FileForm& form, bool gzipped,
                       const std::filesystem::path& output, const std::string& job, const Progress& progress);

}  // namespace pitchlight::io
