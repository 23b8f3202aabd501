// The elements are walked here and not by GDCM, which aborts the process on many files that are cut short,
// and reads the pixels into memory instead of saying where they are. GDCM decodes compressed frames
// (codec.cpp).
#include "io/volume/dicom/dicom_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "io/base/folder.hpp"
#include "io/base/limits.hpp"
#include "io/base/text.hpp"
#include "io/volume/data/byte_order.hpp"
#include "io/volume/data/compressed_file.hpp"
#include "render/base/quantities.hpp"

namespace pitchlight::io::dicom {
namespace {

constexpr std::uint32_t undefined_length = 0xffff'ffff;
constexpr std::uint64_t preamble_bytes = 132, window_bytes = 16384, max_value_bytes = 1 << 20;
constexpr std::uint64_t bytes_per_element = 64;  // What one costs to keep, besides its value.
constexpr std::uint32_t max_creator_bytes = 64;
constexpr int max_depth = 32;
constexpr std::string_view filler(" \0", 2);  // What brings text to an even length.

bool is_vr(std::string_view letters) {
  return letters.size() == 2 &&
         std::ranges::all_of(letters, [](char letter) { return letter >= 'A' && letter <= 'Z'; });
}

class Walker {
 public:
  Walker(const Bytes& bytes, std::uint64_t position, DicomFile& file)
      : bytes_(bytes), position_(position), file_(file) {}

  // Returns where the data set proper begins.
  std::uint64_t read_meta_group() {
    Scope scope{file_.tags, starts_explicit()};
    while (number_at<std::uint16_t>(peek(2), 0) == 2) read_element(read_head(scope.explicit_vr), scope);
    return position_;
  }

  void read_to_pixels() {
    Scope scope{file_.tags, starts_explicit()};
    while (position_ < bytes_.size()) {
      const Head head = read_head(scope.explicit_vr);
      if (head.tag == Tag::pixels || head.tag == Tag::float_pixels || head.tag == Tag::double_pixels)
        return read_pixels(head);
      // Elements come in rising order, so this is a file that was made to its full length and never filled.
      if (head.tag == Tag{} && head.length == 0) corrupt();
      read_element(head, scope);
    }
  }

 private:
  struct Head {
    Tag tag;
    std::uint32_t length;
    std::string vr;  // Empty where the file states none.
  };

  // The data set being read: the file's own, or an item of a sequence.
  struct Scope {
    DataSet& elements;
    bool explicit_vr = false;
    int depth = 0;
    std::map<std::uint32_t, std::string> creators;  // By the group and block that each reserves.
  };

  [[noreturn]] void corrupt() const {
    refuse(file_.path, fmt::format("The DICOM structure is corrupt near byte {}.", grouped(position_)));
  }

  std::string_view peek(std::uint64_t count) {
    if (position_ + count > window_start_ + window_.size()) {
      window_ = bytes_.text(position_, std::max(count, window_bytes));
      window_start_ = position_;
    }
    return std::string_view(window_).substr(position_ - window_start_, count);
  }

  void skip(std::uint64_t count) {
    if (count > bytes_.size() - position_) {
      refuse(file_.path,
             fmt::format("The file is cut short or corrupt: expected at least {} bytes, found {}.",
                         grouped(position_ + count), grouped(bytes_.size())));
    }
    position_ += count;
  }

  void count_header(std::uint64_t bytes) {
    header_bytes_ += bytes;
    if (header_bytes_ <= max_metadata_bytes) return;
    refuse(file_.path,
           fmt::format("The DICOM header is larger than the limit of {}.", binary_size(max_metadata_bytes)));
  }

  template <class Number>
  Number take() {
    const auto number = number_at<Number>(peek(sizeof(Number)), 0, file_.order);
    skip(sizeof(Number));
    return number;
  }

  // Seen rather than taken from the transfer syntax, which some writers get wrong, and which does not hold
  // within a sequence of unknown type.
  bool starts_explicit() {
    const std::string_view start = peek(6);
    return start.size() == 6 && is_vr(start.substr(4));
  }

  Head read_head(bool explicit_vr) {
    count_header(bytes_per_element);
    const std::uint32_t group = take<std::uint16_t>();
    const auto tag = static_cast<Tag>(group << 16 | take<std::uint16_t>());
    if (!explicit_vr || group == 0xfffe || !is_vr(peek(2))) return {tag, take<std::uint32_t>()};
    constexpr std::array<std::string_view, 13> long_forms{"OB", "OD", "OF", "OL", "OV", "OW", "SQ",
                                                          "SV", "UC", "UN", "UR", "UT", "UV"};
    std::string vr(peek(2));
    const bool long_form = std::ranges::binary_search(long_forms, std::string_view(vr));
    skip(long_form ? 4 : 2);
    return {tag, long_form ? take<std::uint32_t>() : take<std::uint16_t>(), std::move(vr)};
  }

  std::uint64_t end_of(const Head& head) const {
    return head.length == undefined_length ? UINT64_MAX : position_ + head.length;
  }

  const KeptTag* kept_as(Tag tag, const Scope& scope) const {
    const auto creator = scope.creators.find(static_cast<std::uint32_t>(tag) >> 8);
    const KeptTag* kept =
        find_kept(tag, creator == scope.creators.end() ? std::string_view() : creator->second);
    // This one is large, and only a mosaic needs it.
    if (kept != nullptr && kept->tag == "siemens_series_header"_tag && !file_.is_of_type("MOSAIC"))
      return nullptr;
    return kept;
  }

  void read_element(const Head& head, Scope& scope) {
    const KeptTag* kept = kept_as(head.tag, scope);
    if (kept != nullptr && kept->vr == "SQ") return read_sequence(head, kept, scope);
    if (head.length == undefined_length) return read_sequence(head, nullptr, scope);
    const std::uint32_t group = static_cast<std::uint32_t>(head.tag) >> 16,
                        number = static_cast<std::uint32_t>(head.tag) & 0xffff;
    if (group % 2 == 1 && number >= 0x10 && number <= 0xff) {
      scope.creators[group << 8 | number] = trimmed(peek(std::min(head.length, max_creator_bytes)), filler);
    } else if (kept != nullptr && head.length <= max_value_bytes) {
      count_header(head.length);
      const bool untyped = head.vr.empty() || head.vr == "UN" || head.vr.starts_with('O');
      const std::string_view vr = untyped ? kept->vr : head.vr;
      scope.elements.push_back({kept->tag, {vr[0], vr[1]}, std::string(peek(head.length))});
    }
    skip(head.length);
  }

  void read_sequence(const Head& sequence, const KeptTag* kept, Scope& scope) {
    if (scope.depth >= max_depth) corrupt();
    Element element{kept == nullptr ? sequence.tag : kept->tag};
    for (const std::uint64_t end = end_of(sequence); position_ < end;) {
      const Head item = read_head(false);
      if (item.tag == Tag::sequence_end) break;
      if (item.tag != Tag::item) corrupt();
      if (kept == nullptr && item.length != undefined_length) {
        skip(item.length);
        continue;
      }
      Scope inner{element.items.emplace_back(), scope.explicit_vr && starts_explicit(), scope.depth + 1};
      for (const std::uint64_t item_end = end_of(item); position_ < item_end;) {
        const Head head = read_head(inner.explicit_vr);
        if (head.tag == Tag::item_end) break;
        read_element(head, inner);
      }
    }
    if (kept != nullptr) scope.elements.push_back(std::move(element));
  }

  void read_pixels(const Head& head) {
    const auto add_extent = [&](std::uint32_t length) {
      file_.pixels.push_back({position_, length});
      skip(length);
    };
    file_.compressed = head.length == undefined_length;
    if (file_.compressed) {
      skip(read_head(false).length);  // The table of frames, which is often empty.
      for (Head item = read_head(false); item.tag != Tag::sequence_end; item = read_head(false)) {
        if (item.tag != Tag::item) corrupt();
        add_extent(item.length);
      }
    } else {
      add_extent(head.length);
    }
    file_.pixel_tag = head.tag;
  }

  const Bytes& bytes_;
  std::uint64_t position_;
  DicomFile& file_;
  std::string window_;
  std::uint64_t window_start_ = 0, header_bytes_ = 0;
};

bool has_preamble(std::string_view start) {
  return start.size() >= preamble_bytes && start.substr(preamble_bytes - 4, 4) == "DICM";
}

void walk(const File& file, std::uint64_t start, DicomFile& into) {
  std::shared_ptr<CompressedFile> content;
  if (const auto compression = compression_of(file))
    into.inflated = content = std::make_shared<CompressedFile>(file, *compression);
  const Bytes& bytes = content ? static_cast<const Bytes&>(*content) : file;
  const std::uint64_t data_set = Walker(bytes, start, into).read_meta_group();
  const std::string syntax(into.text("transfer_syntax"_tag));
  if (syntax == "1.2.840.10008.1.2.2") into.order = std::endian::big;
  if (syntax != "1.2.840.10008.1.2.1.99") {
    Walker(bytes, data_set, into).read_to_pixels();
    if (content) content->forget();
    return;
  }
  if (content) refuse(file.path(), "This is deflated DICOM that was compressed again. Unpack it first.");
  into.inflated = decompress_whole(file, data_set, Compression::bare_deflate);
  Walker(*into.inflated, 0, into).read_to_pixels();
}

const Element* find_within(const DataSet& data_set, Tag tag) {
  if (const Element* found = find_element(data_set, tag); found != nullptr && !found->value.empty())
    return found;
  for (const Element& element : data_set) {
    if (element.items.empty() || element.tag == "per_frame_groups"_tag) continue;
    if (const Element* found = find_within(element.items.front(), tag)) return found;
  }
  return nullptr;
}

template <class Number>
std::vector<double> binary_numbers(std::string_view bytes, std::endian order) {
  if (bytes.size() % sizeof(Number) != 0) return {};
  std::vector<double> numbers;
  for (std::size_t at = 0; at < bytes.size(); at += sizeof(Number))
    numbers.push_back(number_at<Number>(bytes, at, order));
  return numbers;
}

std::vector<double> numbers_by_type(const Element& element, std::endian order) {
  if (element.vr() == "US") return binary_numbers<std::uint16_t>(element.value, order);
  if (element.vr() == "SS") return binary_numbers<std::int16_t>(element.value, order);
  if (element.vr() == "UL") return binary_numbers<std::uint32_t>(element.value, order);
  if (element.vr() == "SL") return binary_numbers<std::int32_t>(element.value, order);
  if (element.vr() == "FL") return binary_numbers<float>(element.value, order);
  if (element.vr() == "FD") return binary_numbers<double>(element.value, order);
  std::string spelled(trimmed(element.value, filler));
  std::ranges::replace(spelled, ',', '.');  // Some writers follow their country's decimal sign.
  return to_numbers(spelled, "\\");
}

}  // namespace

std::vector<double> DicomFile::numbers_in(const Element* element) const {
  if (element == nullptr) return {};
  std::vector<double> parsed = numbers_by_type(*element, order);
  if (!std::ranges::all_of(parsed, [](double one) { return std::abs(one) < 1e100; })) parsed.clear();
  return parsed;
}

std::vector<Tag> DicomFile::tags_in(const Element* element) const {
  std::vector<Tag> listed;
  for (std::size_t at = 0; element != nullptr && at + 4 <= element->value.size(); at += 4) {
    const std::uint32_t group = number_at<std::uint16_t>(element->value, at, order);
    listed.push_back(static_cast<Tag>(group << 16 | number_at<std::uint16_t>(element->value, at + 2, order)));
  }
  return listed;
}

const Element* find_element(const DataSet& data_set, Tag tag) {
  const auto found = std::ranges::find(data_set, tag, &Element::tag);
  return found == data_set.end() ? nullptr : &*found;
}

const Element* DicomFile::find(Tag tag, std::uint64_t frame) const {
  for (const auto& [groups, item] : {std::pair("per_frame_groups"_tag, frame), {"shared_groups"_tag, 0}}) {
    const Element* sequence = find_element(tags, groups);
    if (sequence == nullptr || item >= sequence->items.size()) continue;
    if (const Element* found = find_within(sequence->items[item], tag)) return found;
  }
  return find_within(tags, tag);
}

std::string_view DicomFile::value(Tag tag, std::uint64_t frame) const {
  const Element* found = find(tag, frame);
  return found == nullptr ? std::string_view() : found->value;
}

std::string_view DicomFile::text(Tag tag, std::uint64_t frame) const {
  return trimmed(value(tag, frame), filler);
}

std::vector<double> DicomFile::numbers(Tag tag, std::uint64_t frame) const {
  std::vector<double> parsed = numbers_in(find(tag, frame));
  if (parsed.empty() && !trimmed(text(tag, frame), "\\ ").empty()) {
    const auto code = static_cast<std::uint32_t>(tag);
    refuse(path, fmt::format("DICOM element ({:04X},{:04X}) should hold numbers, but does not.", code >> 16,
                             code & 0xffff));
  }
  return parsed;
}

double DicomFile::number(Tag tag, double otherwise, std::uint64_t frame) const {
  const std::vector<double> all = numbers(tag, frame);
  return all.empty() ? otherwise : all.front();
}

std::uint32_t DicomFile::binary(Tag tag, std::uint32_t otherwise, std::uint64_t frame) const {
  const std::string_view bytes = value(tag, frame);
  if (bytes.size() == 2) return number_at<std::uint16_t>(bytes, 0, order);
  return bytes.size() == 4 ? number_at<std::uint32_t>(bytes, 0, order) : otherwise;
}

std::shared_ptr<const Bytes> DicomFile::bytes() const {
  return inflated ? inflated : std::make_shared<File>(path);
}

std::string DicomFile::as_utf8(std::string_view value) const {
  const std::string_view character_set = text("character_set"_tag);
  value = trimmed(value, filler).substr(0, 256);
  if (character_set == "ISO_IR 192" && is_utf8(value)) return printable(value);
  std::string shown;
  for (const char letter : value) {
    const auto code = static_cast<unsigned char>(letter);
    if (code < 0x80) {
      shown += letter;
    } else if (character_set == "ISO_IR 100" && code >= 0xa0) {  // Latin-1.
      shown += {static_cast<char>(0xc0 | code >> 6), static_cast<char>(0x80 | (code & 0x3f))};
    } else {
      shown += '?';
    }
  }
  return printable(shown);
}

bool DicomFile::is_of_type(std::string_view word) const {
  return std::ranges::count(split(text("image_type"_tag), "\\ "), word) > 0;
}

bool looks_like_dicom(std::string_view start) {
  if (has_preamble(start)) return true;
  // Old files begin at once with group 2 or 8. Two sound elements in a row tell them from raw voxels.
  std::size_t position = 0;
  int previous = -1;
  for (int count = 0; count < 2; ++count) {
    const int group = number_at<std::uint16_t>(start, position),
              element = number_at<std::uint16_t>(start, position + 2);
    if ((group != 2 && group != 8) || element <= previous || position + 8 > start.size()) return false;
    const std::string_view vr = start.substr(position + 4, 2);
    std::uint32_t length = is_vr(vr) ? number_at<std::uint16_t>(start, position + 6)
                                     : number_at<std::uint32_t>(start, position + 4);
    if (vr == "OB") length = 6;
    if (length > 100 || length % 2 != 0) return false;
    previous = element;
    position += 8 + length;
  }
  return true;
}

std::optional<DicomFile> read_dicom_file(const std::filesystem::path& path) {
  DicomFile dicom{.path = path};
  bool claimed = is_one_of(extension_of(path), ".dcm .dicom .ima");
  try {
    const File file(path);
    const std::string start = start_of_content(file, 256);
    if (!looks_like_dicom(start))
      refuse(path,
             file.size() == 0 ? "The file is empty (0 bytes)." : "The file is not DICOM, or is damaged.");
    claimed = true;
    walk(file, has_preamble(start) ? preamble_bytes : 0, dicom);
  } catch (const InputError& error) {
    if (!claimed) return std::nullopt;
    dicom.damage = error.what();
    dicom.inflated.reset();
  }
  dicom.siemens =
      read_siemens_headers(dicom.value("siemens_image_header"_tag), dicom.value("siemens_series_header"_tag));
  std::erase_if(dicom.tags, [](const Element& element) {
    return element.tag == "siemens_image_header"_tag || element.tag == "siemens_series_header"_tag;
  });
  return dicom;
}

}  // namespace pitchlight::io::dicom
