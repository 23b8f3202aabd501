#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

namespace pitchlight::gui {

// A dialog that chooses a file to open or a name to save under.
class FileBrowser {
 public:
  struct Request {
    const char* title;
    std::filesystem::path start;          // A folder, or for saving the suggested file.
    std::vector<std::string> extensions;  // Lower case. For saving, the first is added where none is typed.
    bool saving = false;
    bool takes_folders = false;           // And URLs, and files with no extension, as DICOM slices often are.
    std::filesystem::path proposal = {};  // For opening: what is chosen at first, in place of `start`.
    std::string note = {};
    // For saving, where a name stands for other files than itself: those that would be replaced.
    std::function<std::vector<std::filesystem::path>(const std::filesystem::path&)> replaced_by = {};
    std::function<void(const std::filesystem::path&)> on_chosen;
  };

  void open(Request request);
  bool is_open() const { return open_; }
  void draw();

 private:
  struct Entry {
    std::string name;
    bool folder;
    std::uintmax_t bytes;
    bool store;  // A folder that opens as a file does.
  };

  void enter(const std::filesystem::path& folder);
  bool has_known_extension(const std::string& name) const;
  void draw_places();
  void draw_entries();
  void draw_footer();
  std::string question_before_saving(const std::filesystem::path& path) const;
  void accept();
  bool accept_url(const std::string& typed);

  Request request_{};
  bool open_ = false, show_all_ = false, focus_name_ = false, scroll_to_top_ = false;
  std::filesystem::path folder_, chosen_, to_replace_;
  std::vector<Entry> entries_;
  std::string name_, problem_, question_;
};

}  // namespace pitchlight::gui
