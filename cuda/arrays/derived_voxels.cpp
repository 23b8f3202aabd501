// The voxels that a GPU works out from others.

#include "cuda/arrays/cuda_voxels.hpp"
#include "cuda/arrays/deriving_kernels.hpp"
#include "cuda/arrays/gather_kernels.hpp"
#include "cuda/arrays/scratch.hpp"
#include "render/levels/pooling.hpp"

namespace pitchlight::cuda {
namespace {

class DerivedVoxels final : public CudaVoxels {
 public:
  // Fills `packed` with a region, and waits for that.
  using Derive = std::function<void(const Region& region, Selection selection, std::byte* packed)>;

  // It is asked for about `piece_voxels` at a time, so that what they are worked out from takes little
  // memory.
  DerivedVoxels(VolumeInfo info, const ArrayLayout& where, Derive derive,
                std::uint64_t piece_voxels = 1 << 22)
      : CudaVoxels(std::move(info), where), derive_(std::move(derive)), piece_voxels_(piece_voxels) {}

  DeviceBox box(const Region& region, Selection selection) const override {
    use_drawing_gpu();
    const VolumeInfo own{.size = region.size, .type = info().type};
    const auto packed = std::make_shared<Scratch<std::byte>>(own.stored_bytes());
    const ArrayLayout all = packed_layout(packed->data(), own);
    const auto [width, height, depth] = region.size;
    const std::uint64_t rows = std::clamp<std::uint64_t>(piece_voxels_ / width, 1, height);
    const std::uint64_t slices = std::max<std::uint64_t>(piece_voxels_ / (width * height), 1);
    for (std::uint64_t z = 0; z < depth; z += slices) {
      for (std::uint64_t y = 0; y < height; y += rows) {
        derive_({{region.origin.x, region.origin.y + y, region.origin.z + z},
                 {width, std::min(rows, height - y), std::min(slices, depth - z)}},
                selection, packed->data() + (z * height + y) * width * bytes_of(own.type));
      }
    }
    return {all.voxels, packed};
  }

 private:
  Derive derive_;
  std::uint64_t piece_voxels_;
};

class HeldVoxels final : public CudaVoxels {
 public:
  HeldVoxels(const VolumeInfo& info, const ArrayLayout& where)
      : CudaVoxels(info, where), packed_(std::make_shared<Scratch<std::byte>>(info.stored_bytes())) {}

  std::byte* packed() const { return packed_->data(); }
  DeviceBox box(const Region& region, Selection /*selection*/) const override {
    return {packed_layout(packed(), info()).from(region.origin, {}), packed_};
  }

 private:
  std::shared_ptr<const Scratch<std::byte>> packed_;
};

DeviceVoxels::Shared derived(const CudaVoxels& from, VoxelType type, DerivedVoxels::Derive derive) {
  return std::make_shared<DerivedVoxels>(VolumeInfo{.size = from.info().size, .type = type}, from.layout,
                                         std::move(derive));
}

}  // namespace

DeviceVoxels::Shared CudaVoxels::copy(Selection selection) const {
  use_drawing_gpu();
  const auto held = std::make_shared<HeldVoxels>(VolumeInfo{.size = info_.size, .type = info_.type}, layout);
  with_box({{}, info_.size}, selection, [&](const DeviceRows& rows) {
    launch_gather(rows.voxels, rows.size, held->packed(), rows.size.x * bytes_of(rows.type),
                  cudaStreamPerThread);
  });
  return held;
}

DeviceVoxels::Shared CudaVoxels::beside(Size3 size, std::span<const double> values) const {
  use_drawing_gpu();
  const auto held =
      std::make_shared<HeldVoxels>(VolumeInfo{.size = size, .type = VoxelType::float64}, layout);
  check(cudaMemcpyAsync(held->packed(), values.data(), values.size_bytes(), cudaMemcpyHostToDevice,
                        cudaStreamPerThread),
        "cudaMemcpyAsync");
  await_own_stream();
  return held;
}

DeviceVoxels::Shared CudaVoxels::numbered(std::span<const std::uint64_t> ids) const {
  use_drawing_gpu();
  const auto table = std::make_shared<const Scratch<std::uint64_t>>(ids);
  await_own_stream();
  const auto derive = [labels = shared_from_this(), table, count = ids.size()](
                          const Region& region, Selection selection, std::byte* packed) {
    labels->with_box(region, selection, [&](const DeviceRows& rows) {
      launch_numbering(rows, table->data(), count, packed, cudaStreamPerThread);
    });
  };
  return derived(*this, VoxelType::uint32, derive);
}

DeviceVoxels::Shared CudaVoxels::masked(VoxelType type, bool labels, MaskOf mask) const {
  const auto derive = [whole = shared_from_this(), type, labels, mask = std::move(mask)](
                          const Region& region, Selection selection, std::byte* packed) {
    const std::vector<std::uint8_t> on_host = mask(region);
    const Scratch<std::uint8_t> left(on_host);
    whole->with_box(region, selection, [&](const DeviceRows& rows) {
      labels ? launch_masking_labels(rows, left.data(), packed, cudaStreamPerThread)
             : launch_masking(rows, left.data(), type, packed, cudaStreamPerThread);
    });
  };
  return derived(*this, type, derive);
}

DeviceVoxels::Shared CudaVoxels::magnitude() const {
  const auto derive = [vectors = shared_from_this()](const Region& region, Selection selection,
                                                     std::byte* packed) {
    const Scratch<double> squares(region.size.voxels());
    squares.fill_bytes(0);
    for (selection.channel = 0; selection.channel < vectors->info().channels; ++selection.channel) {
      vectors->with_box(region, selection, [&](const DeviceRows& rows) {
        launch_adding_squares(rows, squares.data(), packed, cudaStreamPerThread);
      });
    }
  };
  return derived(*this, VoxelType::float32, derive);
}

DeviceVoxels::Shared CudaVoxels::pooled(Size3 factor, kernel::Pooling pooling) const {
  const auto derive = [finer = shared_from_this(), factor, pooling](const Region& region, Selection selection,
                                                                    std::byte* packed) {
    finer->with_box(footprint_of(region, factor, finer->info().size), selection, [&](const DeviceRows& rows) {
      launch_pooling(rows, factor, pooling, region.size, packed, cudaStreamPerThread);
    });
  };
  return std::make_shared<DerivedVoxels>(halved(info(), factor), layout, derive, 1 << 18);
}

}  // namespace pitchlight::cuda
