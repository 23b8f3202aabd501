#include "app/api/window_thread.hpp"

#include <fmt/core.h>
#include <glm/gtc/type_ptr.hpp>

#include <atomic>

#include "app/api/arrays.hpp"

namespace pitchlight::api {
namespace {

// GLFW and ImGui have one state for the whole process.
std::atomic<bool>& window_exists() {
  static std::atomic<bool> exists = false;
  return exists;
}

std::string shape_of(const VolumeInfo& info) {
  return fmt::format("{} {} in {} channel(s) and {} step(s)", to_string(info.size), name_of(info.type),
                     info.channels, info.frames);
}

}  // namespace

WindowThread::WindowThread(const pitchlight_call& call, const std::stop_token& stop) {
  parse(call, cli::window_options(request_), request_.picture.input);
  gui::WorkbenchOptions options = cli::workbench_of(request_);
  if (options.request && options.request->file.volumes.front().array)
    array_info_ = options.request->file.volumes.front().array->info();
  if (array_info_ && call.arrays[0].axes != nullptr) array_axes_ = call.arrays[0].axes;
  options.caller = this;
  if (window_exists().exchange(true)) throw InputError("A window is open already. Close it, or update it.");
  thread_ = std::thread(&WindowThread::run, this, std::move(options));
  std::unique_lock lock(mutex_);
  changed_.wait(lock, stop, [this] { return shown_ || ended_; });
  if (shown_ || (ended_ && !error_)) return;
  lock.unlock();
  close();
  if (error_) std::rethrow_exception(error_);
  throw Cancelled();
}

WindowThread::~WindowThread() {
  close();
}

void WindowThread::close() {
  {
    const std::scoped_lock lock(mutex_);
    closing_ = true;
    if (can_wake_) gui::Window::wake();
  }
  thread_.join();
}

void WindowThread::run(gui::WorkbenchOptions options) {
  std::exception_ptr error;
  try {
    gui::run_workbench(std::exchange(options, {}));
  } catch (const std::exception&) {
    error = std::current_exception();
  }
  window_exists() = false;
  const std::scoped_lock lock(mutex_);
  if (error) error_ = error;
  next_.reset();
  ended_ = true;
  changed_.notify_all();
}

bool WindowThread::on_frame(Session& session) {
  const std::scoped_lock lock(mutex_);
  can_wake_ = true;
  if (!shown_ && !session.load_status()) {
    if (session.document() == nullptr && session.notice && session.notice->failure) {
      error_ = std::make_exception_ptr(InputError(session.notice->text));
      return false;
    }
    shown_ = true;
    changed_.notify_all();
  }
  Streaming* streaming = session.streaming();
  // The user may have opened something else meanwhile.
  if (next_ && streaming != nullptr && streaming->state() == Streaming::State::idle && !session.exporting &&
      session.document()->reference().array)
    streaming->update(std::exchange(next_, nullptr));
  return !closing_;
}

void WindowThread::on_closing() {
  const std::scoped_lock lock(mutex_);
  can_wake_ = false;
}

void WindowThread::update(const pitchlight_array& array) {
  if (!array_info_) throw InputError("Only a window that was opened on an array can be updated.");
  // It lies where the first did, unless it says otherwise.
  pitchlight_array placed = array;
  const glm::dmat4 rows = glm::transpose(array_info_->index_to_world);
  if (array.axes == nullptr && !array_axes_.empty()) placed.axes = array_axes_.c_str();
  if (array.index_to_world == nullptr) {
    placed.index_to_world = glm::value_ptr(rows);
    placed.in_millimetres = array_info_->in_millimetres ? 1 : 0;
    placed.patient_oriented = array_info_->patient_oriented ? 1 : 0;
  }
  SharedSource source = copy_of(placed, request_.picture.input.open, array_info_->name);
  if (shape_of(source->info()) != shape_of(*array_info_))
    throw InputError(fmt::format("The window shows {}, but the array is {}.", shape_of(*array_info_),
                                 shape_of(source->info())));
  const std::scoped_lock lock(mutex_);
  if (!can_wake_) return;
  std::swap(next_, source);
  gui::Window::wake();
}

bool WindowThread::is_open(double seconds_to_wait) {
  std::unique_lock lock(mutex_);
  changed_.wait_for(lock, std::chrono::duration<double>(std::clamp(seconds_to_wait, 0.0, 1e6)),
                    [this] { return ended_; });
  if (ended_ && error_) std::rethrow_exception(error_);
  return !ended_;
}

}  // namespace pitchlight::api
