#include "app/engine/mesh/marching_cubes.hpp"

#include <fmt/core.h>
#include <glm/matrix.hpp>

#include <algorithm>
#include <atomic>
#include <bit>
#include <cmath>

#include "app/engine/mesh/cube_cases.hpp"
#include "io/base/limits.hpp"
#include "render/base/quantities.hpp"
#include "render/volume/boxes.hpp"
#include "render/volume/shared_work.hpp"

namespace pitchlight {
namespace {

// A point lies on an edge of the lattice, and belongs to the block that has the edge's high end.
struct SeamPoint {
  Index3 high_end;  // One more than the volume's index.
  std::uint32_t axis, number;

  auto place() const { return std::tuple(high_end.z, high_end.y, high_end.x, axis); }
};

// One block's part of the surface.
struct Piece {
  static constexpr std::uint32_t borrowed_flag = 1U << 31U;

  std::vector<glm::vec3> points;
  std::vector<Mesh::Triangle> triangles;  // A number with the flag counts in `borrowed`.
  std::vector<SeamPoint> borrowed, lent;
};

// One slice of a block's lattice.
struct Plane {
  std::vector<std::uint64_t> inside;                  // A bit each.
  std::array<std::vector<std::uint32_t>, 3> numbers;  // Of the points on the edges that end at each voxel.
};

// Marches the cubes whose high corners lie in a block. Its lattice starts one voxel before the block, and
// ends one after it where the region does.
class BlockMarch {
 public:
  BlockMarch(const Region& block, const Region& whole, const glm::dmat4& index_to_world)
      : block_(block), index_to_world_(index_to_world) {
    const Counts3 ends = counts_of(block.origin) + counts_of(block.size);
    const Counts3 is_last(glm::equal(ends, counts_of(whole.origin) + counts_of(whole.size)));
    size_ = as_size(counts_of(block.size) + Counts3(1) + is_last);
    const Counts3 first =
        glm::max(counts_of(block.origin), counts_of(whole.origin) + Counts3(1)) - Counts3(1);
    voxels_ = {as_index(first), as_size(ends - first)};
    words_ = size_.x / 64 + 1;
    for (Plane& plane : planes_) {
      plane.inside.resize(words_ * size_.y);
      for (auto& numbers : plane.numbers) numbers.resize(size_.x * size_.y);
    }
  }

  const Region& voxels() const { return voxels_; }

  Piece run(const BoxSides& sides) {
    for (std::uint64_t z = 0; z < size_.z; ++z) {
      std::swap(planes_[0], planes_[1]);
      for (std::uint64_t y = 0; y < size_.y; ++y) {
        read_row(sides.inside, y, z);
        add_points(y, z);
        if (y > 0 && z > 0) add_triangles(y);
      }
    }
    place_points(sides);
    std::ranges::sort(piece_.lent, {}, &SeamPoint::place);
    return std::move(piece_);
  }

 private:
  void read_row(const BoxBits& inside, std::uint64_t y, std::uint64_t z) {
    // Just before the volume an index wraps round, and so lies outside.
    const std::span row = inside.row(block_.origin.y + y - 1, block_.origin.z + z - 1);
    const auto word_at = [&](std::uint64_t word) { return word < row.size() ? row[word] : 0; };
    for (std::uint64_t word = 0; word < words_; ++word)
      planes_[1].inside[y * words_ + word] = word_at(word) << 1U | word_at(word - 1) >> 63U;
  }

  std::uint64_t bits(int plane, std::uint64_t y, std::uint64_t word) const {
    return planes_[plane].inside[y * words_ + word];
  }

  // The same for the voxels one before them along x.
  std::uint64_t bits_before(int plane, std::uint64_t y, std::uint64_t word) const {
    return bits(plane, y, word) << 1U | (word > 0 ? bits(plane, y, word - 1) >> 63U : 0);
  }

  std::uint32_t add_point(Index3 at, std::uint32_t axis) {
    SeamPoint seam{as_index(counts_of(at) + counts_of(block_.origin)), axis};
    if (at.y == 0 || at.z == 0) {
      piece_.borrowed.push_back(seam);
      return static_cast<std::uint32_t>(piece_.borrowed.size() - 1) | Piece::borrowed_flag;
    }
    seam.number = static_cast<std::uint32_t>(edges_.size());
    if (at.y + 1 == size_.y || at.z + 1 == size_.z) piece_.lent.push_back(seam);
    const glm::uvec3 end(counts_of(seam.high_end) - Counts3(1) - counts_of(voxels_.origin));
    edges_.push_back({end.x, end.y, end.z, axis});
    return seam.number;
  }

  void place_points(const BoxSides& sides) {
    const std::vector<float> backs =
        sides.crossings ? sides.crossings(edges_) : std::vector(edges_.size(), NAN);
    piece_.points.reserve(edges_.size());
    for (std::size_t i = 0; i < edges_.size(); ++i) {
      const auto [x, y, z, axis] = edges_[i];
      glm::dvec3 index = to_vector(voxels_.origin) + glm::dvec3(x, y, z);
      // Never on a voxel, where several points would fall together.
      index[static_cast<int>(axis)] -= std::isnan(backs[i]) ? 0.5 : std::clamp<double>(backs[i], 0.01, 0.99);
      piece_.points.emplace_back(index_to_world_ * glm::dvec4(index, 1));
    }
  }

  void add_points(std::uint64_t y, std::uint64_t z) {
    Plane& plane = planes_[1];
    for (std::uint64_t word = 0; word < words_; ++word) {
      const std::uint64_t own = bits(1, y, word);
      const std::array neighbours{bits_before(1, y, word), y > 0 ? bits(1, y - 1, word) : own,
                                  z > 0 ? bits(0, y, word) : own};
      for (std::uint32_t axis = 0; axis < 3; ++axis) {
        for (std::uint64_t crossed = own ^ neighbours[axis]; crossed != 0; crossed &= crossed - 1) {
          const std::uint64_t x = 64 * word + std::countr_zero(crossed), at = y * size_.x + x;
          plane.numbers[axis][at] = add_point({x, y, z}, axis);
        }
      }
    }
  }

  void add_triangles(std::uint64_t y) {
    for (std::uint64_t word = 0; word < words_; ++word) {
      std::array<std::uint64_t, 8> corners{};
      std::uint64_t mixed = 0;
      for (int i = 0; i < 8; ++i) {
        corners[i] =
            i % 2 == 0 ? bits_before(i / 4, y - 1 + i / 2 % 2, word) : bits(i / 4, y - 1 + i / 2 % 2, word);
        mixed |= corners[i] ^ corners[0];
      }
      for (; mixed != 0; mixed &= mixed - 1) {
        const int bit = std::countr_zero(mixed);
        std::size_t inside = 0;
        for (std::size_t i = 0; i < 8; ++i) inside |= (corners[i] >> bit & 1U) << i;
        const std::uint64_t low = (y - 1) * size_.x + 64 * word + bit - 1;
        const auto number = [&](CubeEdge edge) {
          const unsigned end = edge.low_corner | 1U << edge.axis;
          return planes_[end / 4].numbers[edge.axis][low + end % 2 + end / 2 % 2 * size_.x];
        };
        for (const auto& [a, b, c] : cases_[inside])
          piece_.triangles.push_back({number(a), number(b), number(c)});
      }
    }
  }

  const std::array<CubeTriangles, 256>& cases_ = cube_cases();
  Region block_, voxels_;
  glm::dmat4 index_to_world_;
  Size3 size_;
  std::uint64_t words_ = 0;                 // Of bits, in a row.
  std::array<Plane, 2> planes_;             // The one before, and this one.
  std::vector<kernel::LatticeEdge> edges_;  // Of the piece's points, in voxels().
  Piece piece_;
};

Mesh joined(std::vector<Piece>& pieces, const RowBlocks& blocks, bool mirrored, const std::stop_token& stop) {
  std::vector<std::size_t> first_points{0}, first_triangles{0};
  for (const Piece& piece : pieces) {
    first_points.push_back(first_points.back() + piece.points.size());
    first_triangles.push_back(first_triangles.back() + piece.triangles.size());
  }
  Mesh mesh;
  mesh.points.resize(first_points.back());
  mesh.triangles.resize(first_triangles.back());
  const Counts3 last = counts_of(blocks.region().origin) + counts_of(blocks.region().size) - Counts3(1);
  share_work(pieces.size(), 0, stop, [&](std::size_t index, const std::stop_token&) {
    Piece& piece = pieces[index];
    for (SeamPoint& point : piece.borrowed) {
      const std::size_t owner =
          blocks.index_of(std::min(point.high_end.y - 1, last.y), std::min(point.high_end.z - 1, last.z));
      const auto lent = std::ranges::lower_bound(pieces[owner].lent, point.place(), {}, &SeamPoint::place);
      point.number = static_cast<std::uint32_t>(first_points[owner] + lent->number);
    }
    const auto number = [&](std::uint32_t own) {
      return own < Piece::borrowed_flag ? static_cast<std::uint32_t>(first_points[index] + own)
                                        : piece.borrowed[own - Piece::borrowed_flag].number;
    };
    std::ranges::copy(std::exchange(piece.points, {}), mesh.points.data() + first_points[index]);
    std::ranges::transform(std::exchange(piece.triangles, {}), mesh.triangles.data() + first_triangles[index],
                           [&](const Mesh::Triangle& own) {
                             return Mesh::Triangle{number(own[0]), number(own[mirrored ? 2 : 1]),
                                                   number(own[mirrored ? 1 : 2])};
                           });
  });
  return mesh;
}

}  // namespace

Mesh march_cubes(const RowBlocks& blocks, const SidesOf& sides_of, const glm::dmat4& index_to_world,
                 const Progress& progress) {
  // The pieces, the whole, and what smoothing takes.
  constexpr std::uint64_t bytes_a_triangle = 48;
  const std::uint64_t most_triangles =
      std::min<std::uint64_t>(io::memory_allowance() / bytes_a_triangle, 1U << 30U);
  std::vector<Piece> pieces(blocks.count());
  std::atomic<std::uint64_t> triangles = 0;
  blocks.share(progress, [&](std::size_t index, const std::stop_token& stop) {
    BlockMarch march(blocks[index], blocks.region(), index_to_world);
    pieces[index] = march.run(sides_of(march.voxels(), stop));
    triangles += pieces[index].triangles.size();
    if (triangles > most_triangles)
      throw OutOfMemory(
          fmt::format("The surface has more than the {} triangles that fit in memory. Crop the volume, or "
                      "choose a value above the noise.",
                      grouped(most_triangles)));
  });
  return joined(pieces, blocks, glm::determinant(glm::dmat3(index_to_world)) < 0, progress.stop);
}

}  // namespace pitchlight
