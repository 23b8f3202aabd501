#pragma once

#include <gdcmTransferSyntax.h>

#include <array>
#include <cstdint>

#include "io/volume/dicom/planes.hpp"
#include "os/worker.hpp"

// What the reader asks of the decoder: a FrameJob, followed by the frame's stream. The answer is the pixels.
namespace pitchlight::io::dicom {

// Raise the version when the layout of a job changes.
inline constexpr WorkerProgram decoder_program{.name = "pitchlight-decode", .version = "2"};
// The copies that a codec makes, counting 32-bit ones of bytes.
inline constexpr std::uint64_t working_frames = 12;

struct FrameJob {
  PixelFormat format;
  gdcm::TransferSyntax::TSType syntax{};
  std::array<char, 17> photometric{};  // As text, so that the reader need not load most of GDCM.
  int threads = 1;
};

}  // namespace pitchlight::io::dicom
