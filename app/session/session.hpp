#pragma once

#include <variant>

#include "app/capture/capture_folder.hpp"
#include "app/engine/open/kept_views.hpp"
#include "app/engine/open/opening.hpp"
#include "app/session/file_watch.hpp"
#include "app/session/recent_files.hpp"
#include "app/session/streaming.hpp"
#include "io/looks/transfer_file.hpp"
#include "io/volume/open_volume.hpp"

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
  std::size_t source = 0;  // Which of the file's volumes is missing.
  std::string reason;
};
struct AskSave {
  std::filesystem::path scene_path;
  std::function<void()> go_on;
};
struct AskTransfer {
  std::vector<ImportedTransfer> choices;
};
struct AskNetwork {
  std::filesystem::path origin, url;
  std::function<void()> allow;  // And goes on opening the scene.
};
struct AskCentre {
  std::string reason;
  std::function<void()> centre;  // Shows the volume after all, in the middle of the scan.
};
using Question = std::variant<std::monostate, AskLayout, AskSeries, AskVolume, AskSave, AskTransfer,
                              AskNetwork, AskCentre>;

struct Notice {
  std::string text;
  bool failure = false;
};

// Opens, saves and remembers the documents of one window. Bad input never throws: it leaves a notice or a
// question, and changes nothing.
class Session {
 public:
  // `wake` is called from other threads when update() has something to do.
  Session(std::shared_ptr<VoxelCache> cache, const std::filesystem::path& state_folder,
          std::function<void()> wake);
  ~Session();

  // A volume, a scene, a PNG that carries one, or a transfer function. An empty path is the built-in volume.
  // A volume comes back in the view that it was left in.
  void open(const std::filesystem::path& path, const OpenOptions& options = {}, const Opening& opening = {},
            bool play = false);
  void open_scene(SceneFile file, const std::filesystem::path& origin, const Opening& opening = {},
                  bool play = false);
  void start(OpenRequest request, bool play = false);   // It asks nothing first.
  void open_recent(const std::filesystem::path& path);  // With the options that it last had.
  void open_sequence();  // The open file with its numbered siblings, as time steps.
  void save_scene(const std::filesystem::path& path);

  // Calls `go_on` at once, unless a scene file has unsaved changes. Then it asks.
  void ask_to_save(std::function<void()> go_on);
  void answer(const AskSave& ask, bool save);  // Does not go on if the scene cannot be saved.

  void show_automatic_view();  // It keeps the other volumes, the mask and the film, and can be undone.
  void clear_recent();         // And the views that were left.

  void cancel_load();
  // Empty when nothing is being waited for. The step that plays next loads unseen.
  std::optional<LoadStatus> load_status() const;
  std::string loading_name() const;

  // Call once a frame. Changes to the scene become one step of undo when `editing` ends.
  void update(bool editing);
  // Until update() must be called for the next step to be on time. Empty where it will be woken.
  std::optional<double> seconds_to_wake() const;

  // Clears the notice first. A failure becomes the notice.
  void attempt(const std::function<void()>& action);

  // The GPU has failed for good. The scene has been saved, and the notice says how to go on.
  bool gpu_lost() const { return gpu_lost_; }

  // What is on show: the incoming document as soon as it can be drawn. Null if there is none.
  Document* document();
  Streaming* streaming();  // Null while there is no document, or another is being opened.
  SceneFile scene_file();  // Needs a document.
  const RecentFiles& recent() const { return recent_; }

  ImageSize view_size{1280, 720};
  bool follows_file = true;
  bool exporting = false;  // An export needs the memory, so nothing plays or is loaded unasked.
  Question question;
  std::optional<OpenTrace> opened_trace;  // For the window to take.
  std::optional<Notice> notice;

 private:
  struct PendingOpen {
    OpenRequest request;
    bool play = false;
    std::shared_ptr<OpenedScene> opened =
        std::make_shared<OpenedScene>();  // The loader's thread fills it in.
    std::optional<Document> document;     // From when it can be drawn.
  };

  std::optional<std::map<std::size_t, std::size_t>> sources_on_show(const SceneFile& file) const;
  void poll_opening();
  void on_opened(PendingOpen pending);
  void on_failed(const PendingOpen& pending, const std::exception_ptr& error);
  void stream();
  void poll_stream();
  void rescue(const std::string& cause);
  void watch_files();
  void remember_view(std::optional<Document>& document);
  void report_failure(const std::function<void()>& action);

  std::function<void()> wake_;
  StateFolder state_;
  RecentFiles recent_;
  KeptViews views_;
  Loader loader_;
  std::optional<Document> current_;
  std::optional<Streaming> streaming_;  // Of the current document.
  std::optional<PendingOpen> pending_;
  bool gpu_lost_ = false;
  std::vector<std::filesystem::path> watched_;
  std::unique_ptr<FileWatch> watch_;
};

}  // namespace pitchlight
