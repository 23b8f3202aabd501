#include "tests/files/archive_writer.hpp"

#include <archive.h>
#include <archive_entry.h>

#include <memory>

namespace pitchlight::testing {

std::string packed(const std::vector<ArchiveMember>& members, Packer packer) {
  std::string file;
  const std::unique_ptr<archive, decltype(&archive_write_free)> writer(archive_write_new(),
                                                                       archive_write_free);
  packer == Packer::tar ? archive_write_set_format_ustar(writer.get())
                        : archive_write_set_format_zip(writer.get());
  if (packer == Packer::stored_zip) archive_write_zip_set_compression_store(writer.get());
  archive_write_set_bytes_in_last_block(writer.get(), 1);
  const auto append = [](archive*, void* text, const void* bytes, std::size_t count) {
    static_cast<std::string*>(text)->append(static_cast<const char*>(bytes), count);
    return static_cast<la_ssize_t>(count);
  };
  archive_write_open(writer.get(), &file, nullptr, append, nullptr);
  for (const ArchiveMember& member : members) {
    const std::unique_ptr<archive_entry, decltype(&archive_entry_free)> entry(archive_entry_new(),
                                                                              archive_entry_free);
    archive_entry_set_pathname(entry.get(), member.name.c_str());
    archive_entry_set_mode(entry.get(), (member.symbolic_link.empty() ? AE_IFREG : AE_IFLNK) | 0644);
    archive_entry_set_size(entry.get(), std::ssize(member.content));
    if (!member.symbolic_link.empty()) archive_entry_set_symlink(entry.get(), member.symbolic_link.c_str());
    if (!member.hard_link.empty()) archive_entry_set_hardlink(entry.get(), member.hard_link.c_str());
    archive_write_header(writer.get(), entry.get());
    archive_write_data(writer.get(), member.content.data(), member.content.size());
  }
  archive_write_close(writer.get());
  return file;
}

}  // namespace pitchlight::testing
