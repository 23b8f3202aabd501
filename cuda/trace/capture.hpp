#pragma once

#include "cuda/trace/record.hpp"
#include "cuda/trace/rows.hpp"

namespace pitchlight::trace {

using Saved = std::vector<Run>;  // Bytes of the file of voxels, end to end. Empty where they were left out.

enum class Filter { no_texture, point, linear };

// An array or a pitched allocation.
struct CapturedVolume {
  std::string name;  // "array 2"
  bool is_array = true;
  copy3d::Format format;  // Of 0 bits where the calls do not tell.
  Rows rows;              // As it lies in memory. It is saved without its padding.
  Filter filter = Filter::no_texture;

  bool operator==(const CapturedVolume&) const = default;
};

// What one copy, fill or kernel did to a volume.
struct Write {
  std::size_t volume = 0;
  std::uint64_t number = 0;  // Among the writes of its process, from 1.
  // Where in the volume the bytes went, and where they belong by the volume's own pitch. Both are empty for a
  // kernel, and for a call that CUDA refused.
  Rows written, meant;
  bool written_unseen = false;  // A kernel or a graph may have written any voxel by now.

  Saved before, after, source;
  Rows source_rows;  // Within `source`. They are as many and as long as `meant`.
  bool from_host = false;
  std::uint64_t source_capacity =
      0;  // From the first byte that is read to the end of its buffer; 0 if not known.
  Omission omission = Omission::none;

  bool operator==(const Write&) const = default;
};

// One call, in the order in which they were made.
struct Step {
  std::size_t call = 0;  // In Record::calls.
  std::optional<Write> write;

  bool operator==(const Step&) const = default;
};

// A record with its timeline. The voxels stay in their file.
struct Capture {
  Record record;
  std::vector<CapturedVolume> volumes;
  std::vector<Step> steps;

  bool operator==(const Capture&) const = default;
};

inline constexpr int capture_version = 1;
inline constexpr std::size_t most_steps = 20'000;

// The files in a capture's folder.
inline constexpr std::string_view record_file_name = "record.pltrace", timeline_file_name = "timeline.json",
                                  voxel_file_name = "voxels.bin";

std::string timeline_to_json(const Capture& capture);
// Throws InputError. Every index, size and run in the result is then safe to use.
Capture capture_from_json(Record record, std::string_view timeline, std::uint64_t voxel_file_bytes);

std::uint64_t size_of(const Saved& saved);
std::string_view reason_for(Omission omission);  // To follow "because".

}  // namespace pitchlight::trace
