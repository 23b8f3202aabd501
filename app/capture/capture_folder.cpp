#include "app/capture/capture_folder.hpp"

#include "app/capture/evidence.hpp"
#include "render/base/errors.hpp"

namespace pitchlight {
namespace {

namespace fs = std::filesystem;

bool is_capture(const fs::path& folder) {
  std::error_code ignored;
  return is_regular_file(folder / trace::record_file_name, ignored) &&
         is_regular_file(folder / trace::timeline_file_name, ignored);
}

fs::path prepared(const fs::path& folder) {
  std::error_code error;
  create_directory(folder, error);
  const bool usable = !error && (is_capture(folder) || is_empty(folder, error));
  if (error) fail_to_write(folder, error.value());
  if (!usable)
    throw InputError(folder.string() + " holds other files. Name a new or empty folder for the capture.");
  return folder;
}

}  // namespace

bool holds_trace(const fs::path& path) {
  return is_capture(path) || trace::is_record_file(path);
}

OpenTrace open_trace(const fs::path& path) {
  const fs::path folder = path.filename() == trace::record_file_name ? path.parent_path() : path;
  const bool captured = is_capture(folder);
  trace::Record record = trace::record_from_json(
      read_whole_file(captured ? folder / trace::record_file_name : path, trace::most_record_bytes));
  if (!captured) return {{std::move(record)}};
  const auto voxels = std::make_shared<io::File>(folder / trace::voxel_file_name);
  const std::string timeline = read_whole_file(folder / trace::timeline_file_name, trace::most_record_bytes);
  return {trace::capture_from_json(std::move(record), timeline, voxels->size()), voxels};
}

PendingCapture::PendingCapture(const fs::path& folder)
    : folder_(prepared(folder)), voxels_(folder / trace::voxel_file_name) {}

void PendingCapture::examine(trace::Capture& capture) const {
  add_evidence(capture, io::File(voxel_file()));
}

void PendingCapture::commit(const trace::Capture& capture) {
  PendingFile record(folder_ / trace::record_file_name), timeline(folder_ / trace::timeline_file_name);
  record.append(to_json(capture.record));
  timeline.append(timeline_to_json(capture));
  for (PendingFile* file : {&voxels_, &timeline, &record}) file->commit();
}

}  // namespace pitchlight
