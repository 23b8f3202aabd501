#pragma once

#include <optional>

#include "io/tiff/tiff_file.hpp"
#include "render/volume_info.hpp"

namespace pitchlight::io {

// Pages, and what they mean.
struct PageStack {
  VolumeInfo info;              // The depth, frames, placement and values. Channels count pages, not samples.
  std::vector<TiffPage> pages;  // Channel fastest, then slice, then frame.
};

// Where the page for a channel, slice and frame comes in PageStack::pages.
std::uint64_t page_index(const VolumeInfo& info, std::uint64_t channel, std::uint64_t slice,
                         std::uint64_t frame);

// ImageJ past 4 GiB, MetaMorph and tifffile may list only the first of `count` pages, with the rest after it.
std::vector<TiffPage> with_implied_pages(std::vector<TiffPage> pages, std::uint64_t count);

// Each is empty unless the description is of its kind.
std::optional<PageStack> imagej_stack(const TiffContents& contents);
std::optional<PageStack> shaped_stack(const TiffContents& contents);  // As Python's tifffile writes.
std::optional<PageStack> ome_stack(const TiffContents& contents, std::string_view series);

}  // namespace pitchlight::io
