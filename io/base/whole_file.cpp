#include "io/base/whole_file.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <fstream>
#include <random>

#include "io/base/text.hpp"
#include "io/base/url.hpp"
#include "render/base/errors.hpp"
#include "render/base/quantities.hpp"

namespace pitchlight {

PendingFile::PendingFile(const std::filesystem::path& destination) : shown_(destination) {
  std::error_code error;
  // Through any link, so that the link survives.
  destination_ = weakly_canonical(absolute(destination, error), error);
  if (error) fail_to_write(shown_, error.value());
  struct stat old{};
  const bool replaces = stat(destination_.c_str(), &old) == 0;
  if (replaces && !S_ISREG(old.st_mode))
    throw InputError(fmt::format("Cannot write {}: it is not an ordinary file.", shown_.string()));
  if (replaces && access(destination_.c_str(), W_OK) != 0) fail_to_write(shown_, errno);

  temporary_ = destination_.parent_path() / fmt::format(".pitchlight-{:08x}.part", std::random_device()());
  const auto postponed = postpone_ending();
  descriptor_ = open(temporary_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  if (descriptor_ < 0) fail_to_write(shown_, errno);
  cleanup_.emplace([temporary = temporary_] { unlink(temporary.c_str()); });
  if (replaces) fchmod(descriptor_, old.st_mode & 0777);
}

PendingFile::~PendingFile() {
  if (descriptor_ < 0) return;
  close(descriptor_);
  unlink(temporary_.c_str());
}

void PendingFile::append(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = write(descriptor_, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) fail_to_write(shown_, errno);
    if (written > 0) bytes.remove_prefix(written);
  }
}

void PendingFile::commit() {
  if (fsync(descriptor_) != 0) fail_to_write(shown_, errno);
  const auto postponed = postpone_ending();
  if (rename(temporary_.c_str(), destination_.c_str()) != 0) fail_to_write(shown_, errno);
  close(descriptor_);
  descriptor_ = -1;
}

void fail_to_write(const std::filesystem::path& path, int error) {
  throw InputError(fmt::format("Cannot write {}: {}.", path.string(), std::system_category().message(error)));
}

void write_whole_file(const std::filesystem::path& path, std::string_view content) {
  PendingFile file(path);
  file.append(content);
  file.commit();
}

std::string read_whole_file(const std::filesystem::path& path, std::uint64_t most_bytes) {
  std::ifstream file(path, std::ios::binary);
  std::string content;
  std::array<char, 65536> block{};
  std::error_code no_size;  // As of a pipe, which is read to find out.
  const bool too_long = file_size(path, no_size) > most_bytes && !no_size;
  while (file && !too_long && content.size() <= most_bytes) {
    file.read(block.data(), block.size());
    content.append(block.data(), file.gcount());
  }
  if (too_long || content.size() > most_bytes)
    throw InputError(
        fmt::format("{} is longer than the limit of {}.", path.string(), binary_size(most_bytes)));
  if (!file.eof())
    throw InputError(
        fmt::format("Cannot read {}: {}.", path.string(), std::system_category().message(errno)));
  return content;
}

std::string lower_case_extension(const std::filesystem::path& path) {
  return io::lower_case(path.extension().string());
}

std::filesystem::path whole_path(const std::filesystem::path& path) {
  if (io::is_url(path)) return io::url_from_file(path);
  return path.empty() ? path : (absolute(path) / "").lexically_normal().parent_path();
}

}  // namespace pitchlight
