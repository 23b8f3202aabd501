#include "render/select/box_bits.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

namespace pitchlight {
namespace {

std::uint64_t packed_bits(const std::uint8_t* chosen) {
  static_assert(std::endian::native == std::endian::little);
  std::uint64_t word = 0;
  for (unsigned bit = 0; bit < 64; bit += 8) {
    std::uint64_t eight = 0;
    std::memcpy(&eight, chosen + bit, sizeof eight);
    // The product has the lowest bit of each byte in its highest byte.
    word |= (eight * 0x0102040810204080U >> 56U) << bit;
  }
  return word;
}

}  // namespace

BoxBits::BoxBits(const Region& box, bool chosen)
    : box_(box),
      row_words_(divide_up(box.size.x, 64)),
      words_(Size3{row_words_, box.size.y, box.size.z}.voxels(), chosen ? UINT64_MAX : 0) {
  for (std::size_t end = row_words_; end <= words_.size(); end += row_words_)
    words_[end - 1] >>= 64 * row_words_ - box.size.x;
}

BoxBits::BoxBits(const Region& box, const MarkRow& mark) : BoxBits(box, false) {
  const auto [origin, size] = box;
  std::vector<std::uint8_t> chosen(64 * row_words_);
  for (std::uint64_t row = 0; row < size.y * size.z; ++row) {
    mark({origin.x, origin.y + row % size.y, origin.z + row / size.y}, std::span(chosen).first(size.x));
    for (std::uint64_t word = 0; word < row_words_; ++word)
      words_[row * row_words_ + word] = packed_bits(&chosen[64 * word]);
  }
}

std::span<const std::uint64_t> BoxBits::row(std::uint64_t y, std::uint64_t z) const {
  // Before the box, a difference wraps round.
  const auto [origin, size] = box_;
  if (y - origin.y >= size.y || z - origin.z >= size.z) return {};
  return std::span(words_).subspan(((z - origin.z) * size.y + y - origin.y) * row_words_, row_words_);
}

bool BoxBits::at(Index3 voxel) const {
  const std::span words = row(voxel.y, voxel.z);
  const std::uint64_t x = voxel.x - box_.origin.x;
  return x / 64 < words.size() && (words[x / 64] >> x % 64 & 1U) != 0;
}

BoxBits& BoxBits::operator&=(const BoxBits& other) {
  std::ranges::transform(words_, other.words_, words_.begin(), std::bit_and());
  return *this;
}

std::vector<kernel::GroupRun> BoxBits::runs() const {
  std::vector<kernel::GroupRun> runs;
  for (std::uint32_t row = 0; row < box_.size.y * box_.size.z; ++row) {
    std::uint64_t before = 0;  // The bit of the voxel before a word.
    for (std::uint32_t word = 0; word < row_words_; ++word) {
      const std::uint64_t bits = words_[row * row_words_ + word];
      for (std::uint64_t changes = bits ^ (bits << 1U | before); changes != 0; changes &= changes - 1) {
        const std::uint32_t bit = std::countr_zero(changes), x = 64 * word + bit;
        if ((bits >> bit & 1U) != 0) {
          runs.push_back({row, x, static_cast<std::uint32_t>(box_.size.x), 0});
        } else {
          runs.back().end = x;
        }
      }
      before = bits >> 63U;
    }
  }
  return runs;
}

}  // namespace pitchlight
