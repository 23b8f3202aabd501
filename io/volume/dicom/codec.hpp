#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <stop_token>
#include <vector>

#include "io/volume/dicom/planes.hpp"
#include "os/worker.hpp"
#include "render/base/progress.hpp"
#include "render/volume/chunked_source.hpp"

namespace pitchlight::io::dicom {

// Widens the formats of compressed planes to hold what their streams do. They all get words of one size.
void adopt_stream_depths(std::span<Plane> planes);

// Compressed frames of one size, which are decoded when they are asked for, in the host's byte order. As a
// source, it has a row of bytes for each frame, and keeps them for readers that come back to one.
class CompressedFrames final : public ChunkedSource {
 public:
  // The frame of each plane. Throws InputError for an unknown encoding, or frames that are too large.
  CompressedFrames(std::span<const Plane> planes, const Progress& progress);
  ~CompressedFrames() override;

  const VolumeInfo& info() const override { return info_; }
  Size3 chunk_size() const override { return {info_.size.x, 1, 1}; }

  // Past the cache. Throws InputError, naming the file and the frame, where that is corrupt.
  void decode_frame(std::uint64_t index, std::span<std::byte> out, const std::stop_token& stop) const;

 private:
  struct Frame;

  void read_chunk(Index3 chunk, Selection /*first*/, std::span<std::byte> out,
                  const std::stop_token& stop) const override {
    decode_frame(chunk.y, out, stop);
  }

  VolumeInfo info_;
  std::vector<Frame> frames_;
  std::size_t most_decoders_ = 1;
  std::shared_ptr<WorkerPool> decoders_;
};

}  // namespace pitchlight::io::dicom
