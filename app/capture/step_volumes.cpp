#include "app/capture/step_volumes.hpp"

#include <cmath>

#include "render/base/errors.hpp"

namespace pitchlight {
namespace {

using trace::Rows;

constexpr std::uint64_t band_bytes = std::uint64_t{4} << 20, longest_row = std::uint64_t{256} << 20;

// Some rows of one slice, which are read and marked together.
class Band {
 public:
  Band(const Rows& volume, std::uint64_t y, std::uint64_t z, std::uint64_t count)
      : volume_(volume), y_(y), z_(z), count_(count) {}

  std::uint64_t bytes() const { return count_ * volume_.size.x; }
  std::uint64_t y() const { return y_; }
  std::uint64_t z() const { return z_; }

  std::vector<std::byte> read(const io::Bytes& snapshot) const {
    std::vector<std::byte> stored(bytes());
    snapshot.read(Rows::packed(volume_.size).at(y_, z_), stored);
    return stored;
  }

  // Calls `visit(offset, size, index)` for each piece of `rows` that lies in the band and not in padding. The
  // offset is within the band, and the index counts the bytes of `rows` that come before the piece.
  template <class Visit>
  void for_each_piece(const Rows& rows, Visit visit) const {
    const Rows band{{volume_.size.x, count_, 1}, volume_.at(y_, z_), volume_.row_step, 0};
    rows.any_within(band.start, band.end(), [&](std::uint64_t low, std::uint64_t high, std::uint64_t index) {
      return band.any_within(low, high, [&](std::uint64_t from, std::uint64_t to, std::uint64_t offset) {
        visit(offset, to - from, index + from - low);
        return false;
      });
    });
  }

 private:
  const Rows& volume_;
  std::uint64_t y_, z_, count_;
};

using Flags = std::vector<char>;  // One for each byte of a band.

class StepLoader {
 public:
  StepLoader(const trace::Capture& capture, std::size_t step, const io::Bytes& voxels,
             std::uint64_t most_voxels)
      : write_(capture.steps.at(step).write.value()),
        volume_(capture.volumes.at(write_.volume)),
        format_(shown_format(volume_)),
        size_(size_of(volume_)),
        saved_{SavedBytes(voxels, write_.source), {voxels, write_.before}, {voxels, write_.after}} {
    if (volume_.rows.size.x > longest_row) throw InputError("The rows of this buffer are too long to show.");
    for (const trace::Step& earlier : std::span(capture.steps).first(step)) {
      if (earlier.write && earlier.write->volume == write_.volume &&
          std::ranges::count(earlier_, earlier.write->written) == 0)
        earlier_.push_back(earlier.write->written);
    }
    while (reduced().voxels() > most_voxels) result_.stride += 1 + result_.stride / 16;
    for (std::size_t i = 0; i < saved_.size(); ++i) {
      if (saved_[i].size() > 0)
        result_.volumes[i] = {reduced(), std::vector<float>(reduced().voxels(), NAN),
                              std::vector<Damage>(reduced().voxels())};
    }
  }

  StepVolumes load(const Progress& progress) {
    if (std::ranges::none_of(result_.volumes, [](const auto& volume) { return volume.has_value(); }))
      return result_;
    const std::uint64_t rows = std::max<std::uint64_t>(band_bytes / volume_.rows.size.x, 1);
    for (std::uint64_t z = 0; z < size_.z; ++z) {
      for (std::uint64_t y = 0; y < size_.y; y += rows) {
        progress.advance(static_cast<double>(z) / static_cast<double>(size_.z));
        load_band({volume_.rows, y, z, std::min(rows, size_.y - y)});
      }
    }
    return std::move(result_);
  }

 private:
  Size3 reduced() const {
    return {divide_up(size_.x, result_.stride), divide_up(size_.y, result_.stride),
            divide_up(size_.z, result_.stride)};
  }

  void load_band(const Band& band) {
    const auto flag = [&](const Rows& rows, Flags& flags) {
      band.for_each_piece(rows, [&](std::uint64_t offset, std::uint64_t size, std::uint64_t) {
        std::fill_n(&flags[offset], size, 1);
      });
    };
    auto& [source, before, after] = result_.volumes;
    Flags written(band.bytes(), write_.written_unseen ? 1 : 0), sourced(band.bytes());
    for (const Rows& rows : earlier_) flag(rows, written);
    if (before)
      store(band, band.read(saved_[StepVolumes::before]), written, Damage::never_written, {}, *before);
    flag(write_.written, written);

    std::vector<std::byte> meant(band.bytes());
    if (source) {
      flag(write_.meant, sourced);
      const Rows& from = write_.source_rows;
      band.for_each_piece(write_.meant, [&](std::uint64_t offset, std::uint64_t size, std::uint64_t index) {
        const std::uint64_t row = index / from.size.x;
        saved_[StepVolumes::source].read(from.at(row % from.size.y, row / from.size.y) + index % from.size.x,
                                         std::span(meant).subspan(offset, size));
      });
      store(band, meant, sourced, Damage::none, {}, *source);
    }
    if (!after) return;
    const std::vector<std::byte> got = band.read(saved_[StepVolumes::after]);
    for (std::size_t i = 0; i < got.size(); ++i) sourced[i] = sourced[i] != 0 && got[i] != meant[i] ? 1 : 0;
    store(band, got, written, Damage::never_written, sourced, *after);
  }

  // An element that lacks a byte is given `if_absent`.
  void store(const Band& band, std::span<const std::byte> bytes, const Flags& present, Damage if_absent,
             const Flags& differs, MarkedVolume& out) const {
    const std::vector<float> values = decode_elements(bytes, format_);
    const std::uint64_t element = format_.size().value(), stride = result_.stride;
    const auto any_is = [&](const Flags& flags, std::uint64_t index, char value) {
      return !flags.empty() &&
             std::ranges::count(std::span(flags).subspan(index * element, element), value) > 0;
    };
    for (std::uint64_t row = 0; row < values.size() / size_.x; ++row) {
      const std::uint64_t y = band.y() + row,
                          start = (band.z() / stride * out.size.y + y / stride) * out.size.x;
      const bool row_shown = y % stride == 0 && band.z() % stride == 0;
      for (std::uint64_t x = 0, index = row * size_.x; x < size_.x; ++x, ++index) {
        const bool absent = any_is(present, index, 0);
        const Damage mark = absent ? if_absent : any_is(differs, index, 1) ? Damage::differs : Damage::none;
        out.never_written += mark == Damage::never_written ? 1 : 0;
        out.differing += mark == Damage::differs ? 1 : 0;
        if (mark != Damage::none)
          out.marks[start + x / stride] = std::max(out.marks[start + x / stride], mark);
        if (row_shown && !absent && x % stride == 0) out.values[start + x / stride] = values[index];
      }
    }
  }

  const trace::Write& write_;
  const trace::CapturedVolume& volume_;
  copy3d::Format format_;
  Size3 size_;
  std::array<SavedBytes, 3> saved_;
  std::vector<Rows> earlier_;
  StepVolumes result_;
};

}  // namespace

StepVolumes load_step(const trace::Capture& capture, std::size_t step, const io::Bytes& voxels,
                      const Progress& progress, std::uint64_t most_voxels) {
  return StepLoader(capture, step, voxels, most_voxels).load(progress);
}

}  // namespace pitchlight
