#include "render/volume/device_voxels.hpp"

namespace pitchlight {
namespace {

class DeviceSource final : public VolumeSource {
 public:
  DeviceSource(VolumeInfo info, DeviceVoxels::Shared voxels)
      : info_(std::move(info)), voxels_(std::move(voxels)) {}

  const VolumeInfo& info() const override { return info_; }
  const DeviceVoxels* on_device() const override { return voxels_.get(); }

 private:
  void read_voxels(const Region& region, Selection selection, std::span<std::byte> out,
                   const std::stop_token& /*stop*/) const override {
    voxels_->read(region, selection, out);
  }

  VolumeInfo info_;
  DeviceVoxels::Shared voxels_;
};

}  // namespace

SharedSource source_on_device(VolumeInfo info, DeviceVoxels::Shared voxels) {
  return std::make_shared<DeviceSource>(std::move(info), std::move(voxels));
}

}  // namespace pitchlight
