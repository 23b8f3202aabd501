#include "render/levels/wide_chunks.hpp"

#include <glm/common.hpp>

#include <algorithm>
#include <vector>

#include "render/volume/boxes.hpp"
#include "render/volume/chunked_source.hpp"

namespace pitchlight {
namespace {

class WideChunks final : public ChunkedSource {
 public:
  explicit WideChunks(std::shared_ptr<const VolumeSource> file) : file_(std::move(file)) {
    // Whole rows join into one read a slice. Of longer ones, each piece is a call to the system.
    constexpr std::uint64_t longest_whole_row = 1024, piece_of_row = 512, side = 16;
    const Size3 size = file_->info().size;
    chunk_ = {size.x <= longest_whole_row ? size.x : piece_of_row, std::min(size.y, side),
              std::min(size.z, side)};
  }

  const std::shared_ptr<const VolumeSource>& file() const { return file_; }
  const VolumeInfo& info() const override { return file_->info(); }
  VolumeInfo info_at(std::uint64_t frame) const override { return file_->info_at(frame); }
  std::endian byte_order() const override { return file_->byte_order(); }
  std::optional<FileLayout> file_layout(Selection selection) const override {
    return file_->file_layout(selection);
  }
  Size3 chunk_size() const override { return chunk_; }

 private:
  void read_chunk(Index3 chunk, Selection selection, std::span<std::byte> out,
                  const std::stop_token& stop) const override {
    const Region whole{as_index(counts_of(chunk) * counts_of(chunk_)), chunk_};
    const Region inside = common_part(whole, {{}, info().size});
    if (inside == whole) return file_->read(whole, selection, out, stop);
    std::vector<std::byte> voxels(inside.size.voxels() * bytes_of(info().type));
    file_->read(inside, selection, voxels, stop);
    std::ranges::fill(out, std::byte{});
    copy_common_part(voxels, inside, out, whole);
  }

  std::shared_ptr<const VolumeSource> file_;
  Size3 chunk_;
};

}  // namespace

std::shared_ptr<const VolumeSource> in_wide_chunks(std::shared_ptr<const VolumeSource> source) {
  return std::make_shared<WideChunks>(std::move(source));
}

std::shared_ptr<const VolumeSource> without_wide_chunks(std::shared_ptr<const VolumeSource> source) {
  const auto* const wide = dynamic_cast<const WideChunks*>(source.get());
  if (wide != nullptr) return wide->file();
  return source;
}

Size3 grain_of(const VolumeSource& source) {
  constexpr std::uint64_t longest_row = 16384;
  const Size3 chunk = source.chunk_size();
  return as_size(glm::min(chunk.voxels() == 1 ? Counts3(longest_row, 1, 1) : counts_of(chunk),
                          counts_of(source.info().size)));
}

}  // namespace pitchlight
