#pragma once

#include <span>

#include "app/capture/capture_folder.hpp"
#include "cuda/trace/judge/analyser.hpp"

namespace pitchlight::testing {

// Makes the capture that the tracer would, with the CPU's model of a copy in place of a GPU. There is one
// array, and one pitched buffer of the same size.
class FakeCapture {
 public:
  static constexpr std::uint64_t host = 0x1000, pitched = 0x7000'0000, array = 0xa0, pitch = 1024;

  FakeCapture(const std::filesystem::path& folder, copy3d::Triple size, copy3d::Format format = {});

  // `source` is all that lies behind the source's pointer, whether that is `host` or another address.
  void copy(trace::Event event, std::span<const std::byte> source);
  void upload(std::span<const std::byte> source, std::uint64_t row_step, std::uint64_t ysize,
              std::uint64_t from = host);
  void make_texture();

  OpenTrace finish();  // As it is read back from the folder.

 private:
  void snapshot(trace::Event event, std::span<const std::byte> bytes);

  std::filesystem::path folder_;
  PendingCapture pending_;
  trace::Analyser analyser_{true};
  copy3d::Memory array_, pitched_;
  std::vector<std::byte> array_bytes_, pitched_bytes_;
  std::uint64_t writes_ = 0, saved_ = 0;
};

}  // namespace pitchlight::testing
