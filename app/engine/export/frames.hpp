#pragma once

#include <future>

#include "app/engine/export/export.hpp"
#include "app/engine/open/state_folder.hpp"
#include "io/picture/png.hpp"

namespace pitchlight {

// Draws the frames of one export, in any order. A still picture is frame 0.
class Frames {
 public:
  // Throws for an export that cannot be made.
  Frames(Renderer& renderer, Lease lease, SceneFile file, ExportOptions options, std::stop_token stop);

  // Loads the frame's time step, and returns what its PNG carries.
  PngOptions go_to(std::uint64_t frame);
  // Starts to load a later frame's time step, where there is room for both.
  void prepare(std::uint64_t frame);

  Tile all_rows() const { return {0, 0, file_.image}; }
  void draw(const Tile& rows, const Progress& progress, const BandPainter::TakeBand& take);
  void write_png(const std::filesystem::path& path, const Tile& rows, const PngOptions& options,
                 const Progress& progress);

  const Lease& lease() const { return shown_; }

 private:
  Scene scene_of(std::uint64_t frame) const;
  Lease load(const Lease& earlier, std::uint64_t step) const;

  ExportOptions options_;
  SceneFile file_;  // With the scene of the frame at hand.
  Scene still_;
  StateFolder state_;
  BandPainter painter_;
  std::stop_token stop_;
  Lease shown_;
  std::future<Lease> next_;  // Last, so that it is waited for before the rest goes.
};

}  // namespace pitchlight
