#include "io/volume/tiff/tiff_input.hpp"

#include <tiffio.h>

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <exception>
#include <string>
#include <string_view>

#include "io/volume/data/byte_order.hpp"

namespace pitchlight::io {
namespace {

constexpr std::size_t entry_bytes = 12;

std::string_view as_text(std::span<const std::byte> bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

}  // namespace

TIFF* TiffInput::open(TIFFOpenOptions* options, bool lazy_lists) {
  return TIFFClientOpenExt(
      file_.path().c_str(), lazy_lists ? "rmcO" : "rmc", this,  // Not mapped, and with strips left whole.
      [](thandle_t input, void* out, tmsize_t count) {
        return static_cast<TiffInput*>(input)->read(
            {static_cast<std::byte*>(out), static_cast<std::size_t>(count)});
      },
      [](thandle_t, void*, tmsize_t) -> tmsize_t { return -1; },
      [](thandle_t input, toff_t offset, int whence) {
        return static_cast<TiffInput*>(input)->seek(offset, whence);
      },
      [](thandle_t) { return 0; },
      [](thandle_t input) -> toff_t { return static_cast<TiffInput*>(input)->file_.size(); }, nullptr,
      nullptr, options);
}

std::int64_t TiffInput::read(std::span<std::byte> out) noexcept {
  out = out.first(std::min<std::uint64_t>(out.size(), file_.size() - std::min(position_, file_.size())));
  try {
    file_.read(position_, out);
    if (out.size() == directory_bytes_) mend_directory(out);
  } catch (const std::exception&) {
    return -1;  // No exception may pass through libtiff, which reports the failure itself.
  }
  directory_bytes_ = out.size() == 2 ? entry_bytes * number_at<std::uint16_t>(as_text(out), 0) : 0;
  position_ += out.size();
  return std::ssize(out);
}

std::uint64_t TiffInput::seek(std::uint64_t offset, int whence) noexcept {
  directory_bytes_ = 0;
  position_ = offset + (whence == SEEK_SET ? 0 : (whence == SEEK_CUR ? position_ : file_.size()));
  return position_;
}

// The bit depths of two channels fit in their entry, but LSM writes there the offset at which they lie.
void TiffInput::mend_directory(std::span<std::byte> entries) const {
  for (std::size_t at = 0; at < entries.size(); at += entry_bytes) {
    const std::string_view entry = as_text(entries.subspan(at, entry_bytes));
    if (number_at<std::uint16_t>(entry, 0) != TIFFTAG_BITSPERSAMPLE ||
        number_at<std::uint16_t>(entry, 2) != TIFF_SHORT || number_at<std::uint32_t>(entry, 4) != 2 ||
        entry.substr(8, 2) == entry.substr(10, 2))
      continue;
    const std::string depths = file_.text(number_at<std::uint32_t>(entry, 8), 4);
    const auto bits = number_at<std::uint16_t>(depths, 0);
    if (depths.size() == 4 && bits == number_at<std::uint16_t>(depths, 2) &&
        (bits == 8 || bits == 16 || bits == 32))
      std::memcpy(&entries[at + 8], depths.data(), depths.size());
  }
}

}  // namespace pitchlight::io
