#pragma once

#include <array>
#include <bit>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "io/volume/data/bytes.hpp"
#include "io/volume/dicom/siemens.hpp"
#include "io/volume/dicom/tags.hpp"

namespace pitchlight::io::dicom {

struct Element {
  Tag tag{};
  std::array<char, 2> vr_letters{};
  std::string value;
  std::vector<std::vector<Element>> items;  // Of a sequence.

  std::string_view vr() const { return {vr_letters.data(), vr_letters.size()}; }  // The type of the value.
};
using DataSet = std::vector<Element>;

const Element* find_element(const DataSet& data_set, Tag tag);

struct Extent {
  std::uint64_t offset = 0, bytes = 0;
};

struct DicomFile {
  std::filesystem::path path;
  DataSet tags;
  std::endian order = std::endian::little;
  std::string damage;  // The message, where reading stopped early. `tags` has what came before.

  std::optional<Tag> pixel_tag;  // Empty for a file with no image.
  bool compressed = false;
  std::vector<Extent> pixels;             // One, or the fragments of compressed data.
  std::shared_ptr<const Bytes> inflated;  // Null unless the whole file is compressed.

  SiemensFacts siemens;

  std::shared_ptr<const Bytes> bytes() const;  // What the extents lie in.

  // Each looks among the functional groups of `frame`, then the shared ones, then the file's own elements.
  const Element* find(Tag tag, std::uint64_t frame = 0) const;  // Null where absent or empty.
  std::string_view value(Tag tag, std::uint64_t frame = 0) const;
  std::string_view text(Tag tag, std::uint64_t frame = 0) const;        // Without padding.
  std::vector<double> numbers(Tag tag, std::uint64_t frame = 0) const;  // Refuses what is not numbers.
  double number(Tag tag, double otherwise, std::uint64_t frame = 0) const;
  std::uint32_t binary(Tag tag, std::uint32_t otherwise, std::uint64_t frame = 0) const;  // US or UL.

  // The start of a value that is text in the file's character set, fit to be shown.
  std::string as_utf8(std::string_view value) const;

  bool is_of_type(std::string_view word) const;  // Whether Image Type lists it.

  // Both are empty for null. Numbers are binary or text, and are empty unless every one is whole and finite.
  std::vector<double> numbers_in(const Element* element) const;
  std::vector<Tag> tags_in(const Element* element) const;  // Of one that points at others.
};

bool looks_like_dicom(std::string_view start);  // Given at least the first 132 bytes.

// Reads up to the pixels. Empty for a file that is not DICOM and is not named as if it were.
std::optional<DicomFile> read_dicom_file(const std::filesystem::path& path);

}  // namespace pitchlight::io::dicom
