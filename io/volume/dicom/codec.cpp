// Codecs answer a corrupt frame by aborting, or by printing a warning and returning half a picture. So
// they run in a program of their own, started at most once for each core, where a crash is an error and what
// they print can be read.
#include "io/volume/dicom/codec.hpp"

#include <fmt/core.h>
#include <tbb/info.h>

#include <algorithm>
#include <cstring>
#include <map>
#include <optional>
#include <string>

#include "io/base/limits.hpp"
#include "io/base/text.hpp"
#include "io/volume/dicom/decoder/job.hpp"
#include "io/volume/dicom/jpeg2000.hpp"
#include "io/volume/dicom/stream_depth.hpp"
#include "render/base/quantities.hpp"
#include "render/base/region.hpp"

namespace pitchlight::io::dicom {
namespace {

gdcm::TransferSyntax syntax_of(const DicomFile& file) {
  return gdcm::TransferSyntax::GetTSType(std::string(file.text("transfer_syntax"_tag)).c_str());
}

// High-throughput JPEG 2000, which GDCM does not know.
bool is_high_throughput(std::string_view syntax) {
  return is_one_of(syntax, "1.2.840.10008.1.2.4.201 1.2.840.10008.1.2.4.202 1.2.840.10008.1.2.4.203");
}

std::optional<StreamDepth> first_frame_depth(const Plane& plane) {
  const DicomFile& dicom = *plane.file;
  const auto file = dicom.bytes();
  const Extent& fragment = dicom.pixels.front();
  // It is nearly always at the very start, but a colour profile may come before it.
  const auto within = [&](std::uint64_t bytes) {
    return stream_depth(file->text(fragment.offset, std::min(fragment.bytes, bytes)),
                        syntax_of(dicom) == gdcm::TransferSyntax::RLELossless, plane.format);
  };
  const auto depth = within(1 << 10);
  return depth ? depth : within(1 << 20);
}

void deepen(PixelFormat& format, const StreamDepth& depth) {
  // Signed pixels in a stream that has no signs are bare words, whose sign lies where the header says.
  const bool bare_words =
      depth.whole_words || (format.type.kind == NumberKind::signed_integer && !depth.is_signed);
  if (bare_words && depth.bytes() <= format.type.bytes) return;
  format.bits_stored = std::max(format.bits_stored, depth.bits);
  format.high_bit = format.bits_stored - 1;
  format.type.bytes = std::max(format.type.bytes, depth.bytes());
}

// The fragments of each frame.
std::vector<std::vector<Extent>> fragments_by_frame(const DicomFile& dicom, const Progress& progress) {
  const std::uint64_t count = frame_count(dicom);
  if (count == 1) return {dicom.pixels};
  const auto file = dicom.bytes();
  // Where frames are split over fragments, each begins with the start marker of JPEG or JPEG 2000.
  const auto begins_frame = [&](const Extent& fragment) {
    progress.advance(0);
    const std::string start = file->text(fragment.offset, 8);
    return start.starts_with("\xff\xd8") || starts_jpeg2000(start);
  };
  std::vector<std::vector<Extent>> frames;
  for (const Extent& fragment : dicom.pixels) {
    if (frames.empty() || dicom.pixels.size() == count || begins_frame(fragment)) frames.emplace_back();
    frames.back().push_back(fragment);
  }
  return frames;
}

void check_syntax(const DicomFile& file) {
  const std::string_view syntax = file.text("transfer_syntax"_tag);
  if (syntax_of(file).IsValid() || is_high_throughput(syntax)) return;
  refuse(file.path, fmt::format("The pixels are in transfer syntax {}, which cannot be decoded.", syntax));
}

}  // namespace

void adopt_stream_depths(std::span<Plane> planes) {
  std::map<const DicomFile*, std::optional<StreamDepth>> depths;
  std::uint64_t widest = 0;
  for (Plane& plane : planes) {
    // Colours are converted as bytes, so a deeper stream of them is refused when it is decoded.
    if (!plane.file->compressed || plane.format.luminance_chroma) continue;
    const auto [known, added] = depths.try_emplace(plane.file);
    if (added) known->second = first_frame_depth(plane);
    if (known->second) deepen(plane.format, *known->second);
    widest = std::max(widest, plane.format.type.bytes);
  }
  for (Plane& plane : planes) {
    if (depths.contains(plane.file)) plane.format.type.bytes = widest;
  }
}

struct CompressedFrames::Frame {
  FrameJob job;
  std::filesystem::path path;
  std::shared_ptr<const Bytes> inflated;  // As in DicomFile.
  std::string syntax;
  std::uint64_t number = 0;  // In its file, from 0.
  std::vector<Extent> fragments;
};

CompressedFrames::CompressedFrames(std::span<const Plane> planes, const Progress& progress)
    : info_{.size = {planes.front().format.frame_bytes(), planes.size(), 1}},
      decoders_(WorkerPool::of(decoder_program)) {
  const std::filesystem::path& first = planes.front().file->path;
  const std::uint64_t frame_bytes = info_.size.x;
  if (frame_bytes > max_frame_bytes) {
    refuse(first, fmt::format("A compressed frame of {} is larger than the limit of {}.",
                              binary_size(frame_bytes), binary_size(max_frame_bytes)));
  }
  // Besides the codec's copies, there is the answer and the frame that is kept.
  const std::uint64_t decoder_bytes = (working_frames + 2) * frame_bytes;
  require_memory(decoder_bytes, first);
  const std::size_t cores = tbb::info::default_concurrency();
  most_decoders_ = std::clamp<std::uint64_t>(memory_allowance() / 2 / decoder_bytes, 1, cores);

  std::map<const DicomFile*, std::vector<std::vector<Extent>>> files;
  for (const Plane& plane : planes) {
    const DicomFile& file = *plane.file;
    auto& fragments = files[&file];
    if (fragments.empty()) {
      check_syntax(file);
      fragments = fragments_by_frame(file, progress);
    }
    Frame frame{.job = {.format = plane.format,
                        .syntax = syntax_of(file),
                        .threads = static_cast<int>(cores / std::min(planes.size(), most_decoders_))},
                .path = file.path,
                .inflated = file.inflated,
                .syntax = std::string(file.text("transfer_syntax"_tag)),
                .number = plane.frame};
    if (plane.frame >= fragments.size())
      refuse(file.path, fmt::format("Compressed frame {} is missing.", plane.frame + 1));
    frame.fragments = fragments[plane.frame];
    file.text("photometric"_tag).copy(frame.job.photometric.data(), frame.job.photometric.size() - 1);
    frames_.push_back(std::move(frame));
  }
}

CompressedFrames::~CompressedFrames() = default;

void CompressedFrames::decode_frame(std::uint64_t index, std::span<std::byte> out,
                                    const std::stop_token& stop) const {
  const Frame& frame = frames_.at(index);
  std::string request(reinterpret_cast<const char*>(&frame.job), sizeof frame.job);
  const std::shared_ptr<const Bytes> file =
      frame.inflated ? frame.inflated : std::make_shared<File>(frame.path);
  for (const auto& [offset, bytes] : frame.fragments) {
    const std::string fragment = file->text(offset, bytes);
    if (fragment.size() < bytes)
      refuse(frame.path, fmt::format("Compressed frame {} is cut short.", frame.number + 1));
    request += fragment;
  }
  const std::optional<std::string> pixels = decoders_->ask(request, out.size(), most_decoders_, stop);
  if (!pixels || pixels->size() != out.size()) {
    refuse(frame.path,
           fmt::format("Compressed frame {} is corrupt, or cannot be decoded (transfer syntax {}).",
                       frame.number + 1, frame.syntax));
  }
  std::memcpy(out.data(), pixels->data(), out.size());
}

}  // namespace pitchlight::io::dicom
