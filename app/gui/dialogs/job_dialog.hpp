#pragma once

#include "app/session/job.hpp"
#include "app/session/session.hpp"

namespace pitchlight::gui {

// Shows the progress of long work, which can be cancelled. A failure becomes the session's notice.
class JobDialog {
 public:
  struct Request {
    const char* title;
    std::string detail;
    Job::Work work;
    std::function<void()> on_done;  // On the window's thread.
  };

  void start(Session& session, Request request);
  // For work that writes `path`. It refuses to replace a file of the open volume.
  void start_writing(Session& session, const std::filesystem::path& path, Job::Work work);
  bool is_open() const { return job_ != nullptr; }
  void draw(Session& session);

 private:
  Request request_{};
  std::unique_ptr<Job> job_;
};

}  // namespace pitchlight::gui
