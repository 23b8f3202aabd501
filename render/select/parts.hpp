#pragma once

#include "render/scene/selection.hpp"
#include "render/select/box_values.hpp"

namespace pitchlight {

class Mask;

std::string range_text(ValueRange range);  // "from 3 to 8", or "of 3 or more".

// The connected parts of a threshold. Their ids count from 1, the largest first.
class Parts {
 public:
  struct Run {
    std::uint32_t first, end;  // Along x, in the volume's indices.
    std::uint32_t id;          // 0 for a part that was dropped.
  };
  // A part, as far as it is known.
  struct Piece {
    Sums sums;
    bool at_face = false;
  };
  enum class Keep { sums, voxels };

  // Reads the threshold's crop once. Throws InputError where no part is left, or there are too many.
  Parts(const VolumeSource& source, const Threshold& threshold, const Mask& mask, Keep keep,
        const Progress& progress);

  const Region& region() const { return blocks_.region(); }
  std::span<const Sums> sums() const { return sums_; }  // Of id 1 and on.

  // These need Keep::voxels.
  std::span<const Run> row(std::uint64_t y, std::uint64_t z) const;  // Empty outside the region.
  std::uint32_t id_at(glm::dvec3 index) const;                       // Of the nearest voxel, or else 0.

 private:
  struct Block {
    Region region;
    std::vector<std::uint32_t> row_starts;  // With the end of the last.
    std::vector<Run> runs;
    std::vector<Piece> pieces;  // Until they are joined. A run's id is its piece's place here, plus 1.

    std::span<const Run> row(std::uint64_t y, std::uint64_t z) const;
    bool is_on_seam(std::uint64_t y, std::uint64_t z) const;
    void find_pieces(BoxValues& values, ValueRange range, const Mask& mask, const Region& whole);
    void drop_small_pieces(std::uint64_t least_voxels);
    void keep_only_seams();
  };

  void join_pieces(const Threshold& threshold);

  RowBlocks blocks_;
  std::vector<Block> found_;
  std::vector<Sums> sums_;
};

}  // namespace pitchlight
