#pragma once

#include <cstdint>
#include <filesystem>

// What a volume file may claim. docs/using/formats.md lists these, and the limits of scenes and pictures.
namespace pitchlight::io {

inline constexpr std::uint64_t max_voxels_per_side = std::uint64_t{1} << 20;
inline constexpr std::uint64_t max_stored_bytes = std::uint64_t{1} << 50;
inline constexpr std::uint64_t max_folder_files = std::uint64_t{1} << 20;
inline constexpr std::uint64_t max_header_bytes = std::uint64_t{16} << 20;
inline constexpr std::uint64_t max_metadata_bytes = std::uint64_t{256} << 20;  // Of DICOM, and of OME's XML.
inline constexpr std::uint64_t max_skipped_bytes = std::uint64_t{256} << 20;   // Decoded before the voxels.
inline constexpr std::uint64_t max_skipped_pixels = std::uint64_t{64} << 20;   // Of a run-length BMP.
inline constexpr std::uint64_t max_frame_bytes = std::uint64_t{1} << 30;       // Of compressed DICOM.
inline constexpr std::uint64_t max_chunk_bytes = std::uint64_t{2} << 30;       // Of a store, decoded.
inline constexpr std::uint64_t max_store_metadata_bytes = std::uint64_t{64} << 20;  // In one file.

// What this process can still take, within the limits of the host, its container and `ulimit`.
std::uint64_t free_memory();

// From now on this process counts on no more than one of `processes` equal shares of what is free now.
void share_memory_among(std::uint64_t processes);

// The most that a decoder may take now, which leaves room to draw the result. The kernel would grant more
// than it has, and kill some process once that was filled.
std::uint64_t memory_allowance();

// Throws OutOfMemory, naming `origin`, where `bytes` is more than that.
void require_memory(std::uint64_t bytes, const std::filesystem::path& origin);

}  // namespace pitchlight::io
