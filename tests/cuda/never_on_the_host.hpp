#pragma once

#include "cuda/arrays/device_array.hpp"
#include "cuda/runtime/handles.hpp"

namespace pitchlight::testing {

// A copy of a source in GPU memory, which throws if the host reads it.
class NeverOnTheHost final : public VolumeSource {
 public:
  explicit NeverOnTheHost(const VolumeSource& source) {
    const VolumeInfo& own = source.info();
    std::vector<std::byte> voxels(own.stored_bytes() * own.channels);
    for (std::uint64_t channel = 0; channel < own.channels; ++channel)
      source.read({{}, own.size}, {channel},
                  std::span(voxels).subspan(channel * own.stored_bytes(), own.stored_bytes()));
    const auto memory = std::make_shared<cuda::DeviceBuffer<std::byte>>(voxels.size());
    const cuda::Stream stream;
    memory->write(voxels, stream);
    stream.wait();
    array_ = cuda::device_array(own, packed_layout(memory->data(), own), memory);
  }

  const VolumeInfo& info() const override { return array_->info(); }
  const DeviceVoxels* on_device() const override { return array_->on_device(); }

 private:
  void read_voxels(const Region& /*region*/, Selection /*selection*/, std::span<std::byte> /*out*/,
                   const std::stop_token& /*stop*/) const override {
    throw std::logic_error("the host was given voxels");
  }

  SharedSource array_;
};

}  // namespace pitchlight::testing
