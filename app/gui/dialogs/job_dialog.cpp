#include "app/gui/dialogs/job_dialog.hpp"

#include "app/gui/shell/window.hpp"
#include "app/gui/widgets/widgets.hpp"

namespace pitchlight::gui {

void JobDialog::start(Session& session, Request request) {
  job_ = std::make_unique<Job>(std::exchange(request.work, nullptr), Window::wake);
  request_ = std::move(request);
  session.exporting = true;
}

void JobDialog::start_writing(Session& session, const std::filesystem::path& path, Job::Work work) {
  check_keeps_inputs(session.document()->lease.request().sources, {path});
  start(session, {"Saving", path.string(), std::move(work),
                  [&session, path] { session.notice = {"Saved " + path.string()}; }});
}

void JobDialog::draw(Session& session) {
  if (!begin_dialog(request_.title, 460)) return;
  wrapped(request_.detail, colour::muted);
  progress_bar(job_->fraction());
  ImGui::SetCursorPosX(ImGui::GetWindowWidth() - px(120));
  if (button("Cancel", {}, px(100)) || escape_pressed()) job_->cancel();
  const bool ended = job_->ended();
  end_dialog(ended);
  if (!ended) return;
  session.exporting = false;
  session.attempt([&] {
    try {
      std::exchange(job_, nullptr)->take_outcome();
      std::exchange(request_.on_done, nullptr)();
    } catch (const Cancelled&) {
      session.notice = {"It was cancelled. Nothing was written."};
    }
  });
}

}  // namespace pitchlight::gui
