#include "io/volume/archive/archive_reader.hpp"

#include <archive.h>
#include <archive_entry.h>
#include <fmt/core.h>

#include <algorithm>
#include <clocale>
#include <new>
#include <utility>

#include "io/base/folder.hpp"
#include "io/base/limits.hpp"
#include "io/base/text.hpp"
#include "io/volume/data/compressed_file.hpp"

namespace pitchlight::io {
namespace {

constexpr std::size_t block_bytes = 256 << 10, step_bytes = 4 << 20;
constexpr std::int64_t tar_record_bytes = 512;

// libarchive gives names in the thread's locale, and the program's own has nothing beyond ASCII.
class Utf8Locale {
 public:
  Utf8Locale() : own_(newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr)), before_(uselocale(own_)) {}
  ~Utf8Locale() {
    uselocale(before_);
    if (own_ != nullptr) freelocale(own_);
  }
  Utf8Locale(const Utf8Locale&) = delete;
  Utf8Locale& operator=(const Utf8Locale&) = delete;

 private:
  locale_t own_, before_;
};

}  // namespace

std::optional<ArchiveKind> archive_kind(const std::filesystem::path& path) {
  const File file(path);
  if (file.text(0, 4) == "PK\3\4") return ArchiveKind::zip;
  if (is_named_compressed(path) && is_one_of(extension_of(path), ".nrrd .mha .tif .tiff .vti .vtr") &&
      compression_of(file))
    return ArchiveKind::lone_file;
  const std::string start = start_of_content(file, tar_record_bytes);
  constexpr std::size_t tar_signature = 257;
  if (start.size() > tar_signature && start.compare(tar_signature, 5, "ustar") == 0) return ArchiveKind::tar;
  return std::nullopt;
}

void ArchiveReader::Close::operator()(::archive* handle) const {
  archive_read_free(handle);
}

ArchiveReader::ArchiveReader(const std::filesystem::path& path, ArchiveKind kind, Progress progress)
    : file_(path), kind_(kind), progress_(std::move(progress)), handle_(archive_read_new()) {
  if (!handle_) throw std::bad_alloc();
  // Only the list at a zip file's end shows that no member is missing.
  if (kind == ArchiveKind::zip) archive_read_support_format_zip_seekable(handle_.get());
  if (kind == ArchiveKind::tar) archive_read_support_format_tar(handle_.get());
  if (kind == ArchiveKind::lone_file) archive_read_support_format_raw(handle_.get());
  if (const std::optional<Compression> compression = compression_of(file_)) {
    decompressed_.emplace(file_, 0, *compression, progress_);
    block_.resize(block_bytes);
    const auto read = [](::archive*, void* self, const void** block) -> la_ssize_t {
      return static_cast<ArchiveReader*>(self)->feed(block);
    };
    if (archive_read_open(handle_.get(), this, nullptr, read, nullptr) != ARCHIVE_OK) fail();
  } else if (archive_read_open_filename(handle_.get(), path.c_str(), block_bytes / 4) != ARCHIVE_OK) {
    fail();
  }
}

std::int64_t ArchiveReader::feed(const void** block) noexcept {
  try {
    *block = block_.data();
    return decompressed_ ? static_cast<std::int64_t>(decompressed_->read(block_)) : 0;
  } catch (...) {
    failure_ = std::current_exception();
    return ARCHIVE_FATAL;
  }
}

void ArchiveReader::fail() const {
  if (failure_) std::rethrow_exception(failure_);
  // libarchive crashes if it is asked this before it has recognised a format.
  if (archive_format(handle_.get()) != 0 && archive_read_has_encrypted_entries(handle_.get()) > 0)
    refuse(file_.path(), "The archive has a password. Unpack it, and open what it holds.");
  const char* cause = archive_error_string(handle_.get());
  refuse(file_.path(),
         fmt::format("The archive is cut short, corrupt, or packed in a way that cannot be read ({:.200}).",
                     trimmed(cause == nullptr ? "no cause is given" : cause)));
}

void ArchiveReader::check_end() {
  // libarchive is content with a tar file that stops between two members, without the record that ends it.
  if (kind_ == ArchiveKind::tar &&
      archive_filter_bytes(handle_.get(), 0) - archive_read_header_position(handle_.get()) < tar_record_bytes)
    refuse(file_.path(), "The archive is cut short: it has no end mark.");
  if (failure_) fail();
  if (decompressed_) decompressed_->skip(max_header_bytes);  // To the checksum.
}

std::optional<ArchiveReader::Member> ArchiveReader::next() {
  const Utf8Locale locale;
  archive_entry* entry = nullptr;
  const int status = archive_read_next_header(handle_.get(), &entry);
  if (status == ARCHIVE_EOF) {
    check_end();
    return std::nullopt;
  }
  if ((status != ARCHIVE_OK && status != ARCHIVE_WARN) || archive_entry_pathname(entry) == nullptr) fail();
  const char* link = archive_entry_hardlink(entry);
  return Member{
      .name = kind_ == ArchiveKind::lone_file ? file_.path().stem().string() : archive_entry_pathname(entry),
      .bytes = static_cast<std::uint64_t>(std::max<la_int64_t>(archive_entry_size(entry), 0)),
      .same_as = link == nullptr ? "" : link,
      .is_file = link != nullptr || archive_entry_filetype(entry) == AE_IFREG};
}

std::uint64_t ArchiveReader::read(std::span<std::byte> out) {
  std::uint64_t done = 0;
  while (done < out.size()) {
    if (!decompressed_)
      progress_.advance(static_cast<double>(position()) / static_cast<double>(file_.size()));
    const la_ssize_t count =
        archive_read_data(handle_.get(), &out[done], std::min(out.size() - done, step_bytes));
    if (count < 0) fail();
    if (count == 0) break;
    done += count;
  }
  return done;
}

std::uint64_t ArchiveReader::position() const {
  return archive_filter_bytes(handle_.get(), 0);
}

}  // namespace pitchlight::io
