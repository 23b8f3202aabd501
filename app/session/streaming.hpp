#pragma once

#include "app/session/document.hpp"
#include "app/session/loader.hpp"

namespace pitchlight {

// Keeps a document's lease in step with its scene. Where that fails, it puts the scene back.
class Streaming {
 public:
  enum class State {
    idle,
    reloading,      // The same scene again, as the user asked.
    updating,       // The same scene, on new contents of its array.
    changing,       // To other fields, or another plan for them.
    stepping,       // To the time step that the scene has come to show.
    reading_ahead,  // The step that plays next.
  };

  // Both must outlive it.
  Streaming(Document& document, Loader& loader) : document_(document), loader_(loader) {}

  State state() const { return state_; }

  // These two throw what a load threw. poll() takes in the loader's news. follow() starts what the scene
  // needs for a view of this size.
  void poll();
  void follow(ImageSize view);

  void reload();                   // From the files.
  void update(SharedSource scan);  // Of the same shape. The picture keeps the old one until all of it is in.
  void upload_again(Pace pace);
  void cancel();
  void stop_reading_ahead();
  void release();  // Gives the memory to another document.

  const Lease* next_step() const {
    return incoming_ && (state_ == State::reading_ahead || state_ == State::idle) ? &*incoming_ : nullptr;
  }
  // Until follow() must be called for the next step to be on time. Empty where the loader will wake it.
  std::optional<double> seconds_to_wake() const;

 private:
  VoxelRequest needed() const;
  void start(State state, VoxelRequest request, LoadOptions options = {});
  void bring(State state, const VoxelRequest& request);
  void adopt(Lease lease);
  void drop_load();
  void put_scene_back(const VoxelRequest& failed);
  void play();

  Document& document_;
  Loader& loader_;
  ImageSize view_;
  State state_ = State::idle;
  VoxelRequest loading_;
  bool shows_filling_ = false;
  std::optional<Lease> incoming_;        // From when it can be drawn until shown. While idle, it plays next.
  std::optional<Lease> displaced_;       // The document's own, while the incoming one fills in in its place.
  std::optional<VoxelRequest> refused_;  // Not to be tried again.
};

// `so_far`, grown for a view of this size. It never shrinks, as the window's buffers do not.
DrawingNeeds window_needs(DrawingNeeds so_far, ImageSize view);

}  // namespace pitchlight
