#pragma once

#include <memory>

#include "cuda/trace/capture.hpp"
#include "io/base/whole_file.hpp"
#include "io/volume/data/bytes.hpp"

namespace pitchlight {

struct OpenTrace {
  trace::Capture capture;                   // Of a plain record, it has no volumes and no steps.
  std::shared_ptr<const io::Bytes> voxels;  // Null for a plain record.
};

// A record, or a capture's folder, or the record in such a folder.
bool holds_trace(const std::filesystem::path& path);
OpenTrace open_trace(const std::filesystem::path& path);  // Throws InputError.

// A capture that is being made. An earlier one in the folder stays until this is committed.
class PendingCapture {
 public:
  // Throws InputError if the folder cannot be written, or holds anything but a capture.
  explicit PendingCapture(const std::filesystem::path& folder);

  const std::filesystem::path& voxel_file() const { return voxels_.temporary_path(); }
  void examine(trace::Capture& capture) const;  // Adds what the voxels show.
  void commit(const trace::Capture& capture);

 private:
  std::filesystem::path folder_;
  PendingFile voxels_;
};

}  // namespace pitchlight
