#pragma once

#include <variant>

#include "app/workbench/document.hpp"
#include "app/workbench/file_watch.hpp"
#include "app/workbench/recent_files.hpp"
#include "cuda/trace/record.hpp"
#include "io/open_volume.hpp"
#include "io/view/transfer_file.hpp"

namespace pitchlight {

// What the session cannot go on with until the user has said more.
struct AskLayout {
  VolumeReference volume;
  std::string reason;
};
struct AskSeries {
  VolumeReference volume;
  std::string reason;
  std::vector<SeriesSummary> series;
};
struct AskVolume {
  SceneFile file;
  std::filesystem::path origin;
};
struct AskTransfer {
  std::vector<ImportedTransfer> choices;
};
using Question = std::variant<std::monostate, AskLayout, AskSeries, AskVolume, AskTransfer>;

struct Notice {
  std::string text;
  bool failure = false;
};

// The work of one window. Bad input never throws: it leaves a notice or a question, and changes nothing.
class Session {
 public:
  // `wake` is called from other threads when update() has something to do.
  Session(const Machine& machine, const std::filesystem::path& state_folder, std::function<void()> wake);
  ~Session();

  // A volume, a scene, a PNG that carries one, or a transfer function. An empty path is the built-in volume.
  void open(const std::filesystem::path& path, const OpenOptions& options = {}, Selection selection = {});
  void open_scene(const SceneFile& file, const std::filesystem::path& origin);
  void open_recent(const std::filesystem::path& path);  // As it was left.
  void open_trace(const std::filesystem::path& path);
  void import_transfer(const std::filesystem::path& path);
  void apply_transfer(const ImportedTransfer& imported, TransferFit fit);
  void save_scene(const std::filesystem::path& path);
  void export_transfer(const std::filesystem::path& path);

  // These keep the scene.
  void reload();
  void upload_again(Pace pace);

  void cancel_load();
  std::optional<LoadStatus> load_status() const { return loader_.status(); }
  std::string loading_name() const;

  // Call once a frame. Changes to the scene become one step of undo when `editing` ends.
  void update(bool editing);

  // What is on show: the incoming volume as soon as it can be drawn. Null if there is none.
  Document* document();
  SceneFile scene_file();  // Needs a document.
  RecentFiles& recent() { return recent_; }

  ImageSize view_size{1280, 720};
  bool follows_file = true;
  Question question;
  std::optional<trace::Record> opened_trace;  // For the window to take.
  std::optional<Notice> notice;

 private:
  struct Load {
    VolumeReference reference;
    std::filesystem::path origin;  // What the user opened.
    std::optional<Scene> scene;
    bool keeps_scene = false;
    bool shows_filling = true;
  };

  void start(Load load, Selection selection);
  void start_again(LoadRequest request, bool shows_filling);
  void on_drawable(const std::shared_ptr<Volume>& volume);
  void on_finished(const std::shared_ptr<Volume>& volume);
  void on_failed(const std::exception_ptr& error);
  void abandon_load();
  void watch_files();
  void remember_view();
  template <class Action>
  void reporting_failure(Action action);

  std::function<void()> wake_;
  RecentFiles recent_;
  std::optional<Document> current_, incoming_;
  std::optional<Load> load_;
  std::shared_ptr<Volume> displaced_;  // The current document's volume, while another fills in in its place.
  std::vector<std::filesystem::path> watched_;
  std::unique_ptr<FileWatch> watch_;
  Loader loader_;
};

}  // namespace pitchlight
