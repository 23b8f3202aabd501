#include "app/gui/dialogs/file_browser.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "app/gui/widgets/icons.hpp"
#include "app/gui/widgets/widgets.hpp"
#include "io/base/text.hpp"
#include "io/base/url.hpp"
#include "io/base/whole_file.hpp"
#include "io/volume/zarr/open_store.hpp"
#include "render/base/quantities.hpp"

namespace pitchlight::gui {
namespace {

namespace fs = std::filesystem;

fs::path home_folder() {
  const char* home = std::getenv("HOME");
  return home == nullptr ? "/" : home;
}

// As typed or pasted: with ~ for home, or in the quotes that a file manager adds.
fs::path typed_path(const fs::path& folder, const std::string& typed) {
  std::error_code missing;
  if (exists(folder / typed, missing)) return folder / typed;
  const std::string_view bare = io::trimmed(typed, " \t\"'");
  if (bare == "~" || bare.starts_with("~/"))
    return home_folder() / bare.substr(std::min<std::size_t>(2, bare.size()));
  return folder / bare;
}

// Any other last part of a name, as in "scan.v2", is just part of the name.
bool names_another_format(const fs::path& path) {
  return io::is_one_of(lower_case_extension(path),
                       ".png .jpg .jpeg .tif .tiff .bmp .svg .pdf .eps .webp .mp4 .gif .avi .mov .mkv .webm "
                       ".stl .ply .obj .glb .gltf .3mf .vtk "
                       ".csv .tsv .xls .xlsx .txt .json .nrrd .nii .gz .mha .mhd .dcm .raw .zarr");
}

}  // namespace

void FileBrowser::open(Request request) {
  request_ = std::move(request);
  open_ = focus_name_ = true;
  std::error_code missing;
  fs::path start = absolute(request_.start.empty() ? "." : request_.start, missing);
  name_ = request_.saving ? start.filename().string() : "";
  if (io::is_url(request_.proposal)) {
    name_ = request_.proposal;
  } else if (!request_.proposal.empty()) {
    name_ = request_.proposal.filename();
    start = absolute(request_.proposal, missing).parent_path();
  }
  while (!is_directory(start, missing) && start.has_relative_path()) start = start.parent_path();
  enter(start);
}

bool FileBrowser::has_known_extension(const std::string& name) const {
  const std::string lower = io::lower_case(name);
  return std::ranges::any_of(request_.extensions,
                             [&](const std::string& known) { return lower.ends_with(known); });
}

void FileBrowser::enter(const fs::path& folder) {
  folder_ = (folder / "").lexically_normal().parent_path();
  entries_.clear();
  to_replace_.clear();
  scroll_to_top_ = true;
  std::error_code error, ignored;
  for (fs::directory_iterator entry(folder_, error); !error && entry != fs::directory_iterator();
       entry.increment(error)) {
    const std::string name = entry->path().filename();
    const bool is_folder = entry->is_directory(ignored);
    const bool numbered = name.find_first_not_of("0123456789.", name.rfind('.')) == std::string::npos;
    const bool suits = is_folder || has_known_extension(name) || (request_.takes_folders && numbered);
    if (!show_all_ && (name.starts_with('.') || !suits)) continue;
    const std::uintmax_t bytes = entry->file_size(ignored);
    const bool store = is_folder && request_.takes_folders && io::is_store(entry->path());
    entries_.push_back({name, is_folder && !store, ignored ? 0 : bytes, store});
  }
  problem_ = error ? "This folder cannot be read: " + error.message() + "." : "";
  std::ranges::sort(entries_, [](const Entry& a, const Entry& b) {
    return a.folder != b.folder ? a.folder : io::natural_less(io::lower_case(a.name), io::lower_case(b.name));
  });
}

// Empty where nothing would be replaced.
std::string FileBrowser::question_before_saving(const fs::path& path) const {
  std::vector<fs::path> replaced;
  if (request_.replaced_by) {
    replaced = request_.replaced_by(path);
  } else if (std::error_code missing; exists(path, missing)) {
    replaced = {path};
  }
  if (replaced.empty()) return "";
  const std::string first = replaced.front().filename();
  if (replaced.size() == 1) return first + " exists. Replace it?";
  return fmt::format("{} files exist, from {} to {}. Replace them all?", grouped(replaced.size()), first,
                     replaced.back().filename().string());
}

// False where it is none.
bool FileBrowser::accept_url(const std::string& typed) {
  const fs::path url = io::trimmed(typed, " \t\"'");
  if (!request_.takes_folders || !io::is_url(url)) return false;
  try {
    chosen_ = io::url_from_user(url);
  } catch (const InputError& error) {
    problem_ = error.what();
  }
  return true;
}

void FileBrowser::accept() {
  if (accept_url(name_)) return;
  fs::path path = typed_path(folder_, name_);
  std::error_code missing;
  focus_name_ = true;
  const bool names_store =
      request_.takes_folders && !name_.ends_with('/') && !name_.ends_with('.') && io::is_store(path);
  if (name_.empty() && request_.takes_folders) {
    chosen_ = folder_;
  } else if (is_directory(path, missing) && !names_store) {
    name_ = request_.saving ? request_.start.filename().string() : "";
    enter(path);
  } else if (request_.saving) {
    if (!has_known_extension(path.filename()) && names_another_format(path)) {
      problem_ = fmt::format(
          "This writes {} files, not {}. Change the name, or choose another kind of export in the File menu.",
          request_.extensions.front(), path.extension().string());
      return;
    }
    if (!has_known_extension(path.filename())) path += request_.extensions.front();
    question_ = question_before_saving(path);
    if (question_.empty() || std::exchange(to_replace_, path) == path) chosen_ = path;
  } else if (names_store || exists(path, missing)) {
    chosen_ = path;
  } else {
    problem_ = "There is no file of that name.";
  }
}

void FileBrowser::draw_places() {
  if (icon_button("Up", Icon::up, "The folder above")) enter(folder_.parent_path());
  ImGui::SameLine(0, px(2));
  if (icon_button("Home", Icon::folder, "Your home folder", Caption::shown)) enter(home_folder());
  ImGui::SameLine();
  std::string typed = folder_;
  ImGui::SetNextItemWidth(-FLT_MIN);
  if (text_field("folder", typed, "", ImGuiInputTextFlags_EnterReturnsTrue) && !accept_url(typed))
    enter(typed_path(folder_, typed));
}

void FileBrowser::draw_entries() {
  ImGui::PushStyleColor(ImGuiCol_ChildBg, colour::well);
  ImGui::BeginChild("entries", {0, -px(104)});
  if (std::exchange(scroll_to_top_, false)) ImGui::SetScrollY(0);
  gap(0);
  ImGui::Indent(px(34));
  bool opened = false;
  rows_in_sight(entries_.size(), [&](std::size_t i) {
    const Entry& entry = entries_[i];
    draw_icon(entry.folder ? Icon::folder : Icon::file, ImGui::GetCursorScreenPos() + px(-16, 10),
              entry.folder ? colour::accent : colour::faint);
    const std::string detail = entry.store ? "Zarr store" : binary_size(entry.bytes);
    if (!list_item(entry.name, entry.name == name_, entry.folder ? "" : detail + "  ")) return;
    opened = ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left);
    if (opened || !entry.folder || !request_.saving) name_ = entry.name;
    if (!opened) to_replace_.clear();
  });
  if (entries_.empty()) text("Nothing here to choose.", colour::faint);
  ImGui::EndChild();
  ImGui::PopStyleColor();
  if (opened) accept();
}

void FileBrowser::draw_footer() {
  gap(0);
  if (std::exchange(focus_name_, false)) ImGui::SetKeyboardFocusHere();
  ImGui::SetNextItemWidth(-FLT_MIN);
  const bool entered = text_field(
      "file name", name_,
      request_.takes_folders ? "A name, a whole path, or the URL of a store" : "A name or a whole path",
      ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_AutoSelectAll);
  if (ImGui::IsItemEdited() && !entered) {
    to_replace_.clear();
    problem_.clear();
  }
  const bool replacing = !to_replace_.empty();
  text(replacing ? question_ : problem_, replacing ? colour::warning : colour::bad);
  if (toggle("All files", show_all_, "Also hidden files, and files of other kinds.")) enter(folder_);
  ImGui::SameLine();
  const char* verb = request_.takes_folders && name_.empty() ? "Open this folder" : "Open";
  if (request_.saving) verb = replacing ? "Replace" : "Save";
  const Answer answer = closing_buttons(verb, true, Keys::escape, 140);
  if (answer == Answer::cancelled) open_ = false;
  if (answer == Answer::accepted || entered) accept();
}

void FileBrowser::draw() {
  if (!open_ || !begin_dialog(request_.title, 760, 560)) return;
  if (!request_.note.empty()) wrapped(request_.note, colour::muted);
  draw_places();
  draw_entries();
  draw_footer();
  if (!chosen_.empty()) open_ = false;
  end_dialog(!open_);
  // A copy, because the callback may open the browser again.
  const fs::path chosen = std::exchange(chosen_, {});
  if (!chosen.empty())
    std::function(request_.on_chosen)(io::is_url(chosen) ? chosen : chosen.lexically_normal());
}

}  // namespace pitchlight::gui
