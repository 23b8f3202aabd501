#include "app/gui/inspector/inspector.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "app/gui/inspector/brick_sections.hpp"
#include "app/gui/widgets/number_fields.hpp"
#include "app/gui/widgets/widgets.hpp"

namespace pitchlight::gui {
namespace {

// The slab that an upload has got to, or the first once it is over.
std::size_t current_slab(const UploadReport& report) {
  if (report.state != StepState::in_flight) return 0;
  const auto waiting = std::ranges::find_if(report.slabs, [&](const SlabRecord& slab) {
    return (report.executed ? slab.bus.state : slab.reading) == StepState::planned;
  });
  return std::max<std::size_t>(waiting - report.slabs.begin(), 1) - 1;
}

std::optional<std::size_t> slab_slider(const UploadReport& report, std::size_t slab) {
  auto number = static_cast<double>(slab + 1);
  const auto count = static_cast<double>(report.slabs.size());
  ImGui::SetNextItemWidth(-FLT_MIN);
  if (!slider("slab", number, {1, count}, fmt::format("Slab %.0f of {}", report.slabs.size()).c_str()))
    return std::nullopt;
  return static_cast<std::size_t>(std::clamp(std::round(number), 1.0, count)) - 1;
}

bool voxel_fields(Size3 size, Index3& voxel) {
  const float width = share_of_line(3);
  const auto axis = [&](const char* id, const char* format, std::uint64_t& index, std::uint64_t count) {
    auto value = static_cast<double>(index);
    ImGui::SetNextItemWidth(width);
    if (!number_field(id, value, 1, {0, static_cast<double>(count - 1)}, format)) return false;
    index = std::min(static_cast<std::uint64_t>(std::llround(std::max(value, 0.0))), count - 1);
    return true;
  };
  bool changed = axis("voxel x", "x %.0f", voxel.x, size.x);
  ImGui::SameLine();
  changed |= axis("voxel y", "y %.0f", voxel.y, size.y);
  ImGui::SameLine();
  changed |= axis("voxel z", "z %.0f", voxel.z, size.z);
  return changed;
}

}  // namespace

void Inspector::refresh(const Lease& lease, bool playing) {
  const bool new_volume = lease.first().serial != field_;
  if (new_volume) {
    if (const Size3 size = lease.info().size; std::exchange(size_, size) != size)
      voxel_ = {size.x / 2, size.y / 2, size.z / 2};
    chosen_slab_.reset();
  }
  const bool finished = lease.complete() && !facts_final_;
  if ((new_volume && !playing) || finished) {
    facts_final_ = lease.complete();
    try {
      device_facts_ = lease.cache()->device()->facts();
    } catch (const Error& error) {
      device_facts_ = {{"Error", error.what()}};
    }
  }
  if (const std::uint64_t revision = lease.first().monitor->revision();
      new_volume || finished || revision != revision_) {
    field_ = lease.first().serial;
    revision_ = revision;
    report_ = lease.first().monitor->report();
    trail_.reset();
    trail_error_.clear();
  }
}

bool Inspector::follow_probe(std::optional<Index3> probed) {
  if (std::exchange(last_probed_, probed) == probed || !probed) return false;
  voxel_ = *probed;
  return true;
}

void Inspector::draw_bricks(const Lease& lease, const Presenter& presenter, std::optional<Index3> probed) {
  const std::vector<BrickField*> fields = lease.brick_fields();
  if (fields.empty()) return wrapped("The coarsest level is being read.", colour::muted);
  const BrickField& field = *fields.front();
  const BrickReport report = field.loader().report();
  brick_summary(field, report, lease.cache()->device()->is_gpu());
  if (section("Pool",
              "Each square is a slot of the array, coloured by its brick's level. Bright ones are in the "
              "picture."))
    pool_map(field, report);
  if (section("Page table", "For each level, a word for each brick says which slot holds it."))
    page_table(field, report);
  if (section("Batches", "Bricks cross the bus a few at a time, and a kernel writes them into their slots."))
    batch_list(field, report, chosen_batch_);
  if (section("Follow a voxel",
              "Click the volume or a slice, or type an index, to see where that voxel lies at each stage.")) {
    voxel_fields(size_, voxel_);
    follow_probe(probed);
    try {
      brick_trail(field, field.follow(voxel_));
    } catch (const Error& error) {
      notice(error.what(), colour::bad);
    }
  }
  if (section(
          "In memory",
          "The channels and labels that are loaded. The rest of the inspector follows the first of these.",
          false))
    resident_list(lease);
  if (section("Frames", "How pictures reach the window, and how long they take.", false))
    frame_times(presenter);
}

void Inspector::draw_voxel(const Lease& lease, std::optional<Index3> probed) {
  bool changed = voxel_fields(report_.size, voxel_);
  changed |= follow_probe(probed);
  // Staging a slab again would slow an upload that is running at full speed.
  if (!lease.complete() && lease.first().monitor->pace() == Pace::full) return;
  if (!lease.pinned()) return;
  if (changed || (!trail_ && trail_error_.empty())) {
    try {
      trail_ =
          dynamic_cast<const DenseField&>(*lease.field(lease.fields().front())).follow_voxel(report_, voxel_);
    } catch (const Error& error) {
      trail_.reset();
      trail_error_ = error.what();
    }
    if (changed && trail_) chosen_slab_ = trail_->slab;
  }
  if (trail_) {
    voxel_arithmetic(report_, *trail_);
  } else {
    notice(trail_error_, colour::bad);
  }
}

void Inspector::draw_slabs(const Lease& lease, std::size_t slab, bool playing, std::optional<Index3> probed) {
  const auto choose = [&](std::optional<std::size_t> chosen) {
    if (chosen) chosen_slab_ = chosen;
  };
  if (section("One row, to scale", "The bytes of one row of voxels at each stage. Hatching is padding."))
    row_drawing(report_, report_.slabs[slab]);
  if (section("Timeline", "When each slab was read, crossed the bus and went into the array.")) {
    choose(
        timeline(report_, report_.state == StepState::in_flight ? lease.first().monitor->now_ms() : 0, slab));
  }
  if (section("Copies", "The two calls that carry one slab, field by field as in cudaMemcpy3DParms.")) {
    choose(slab_slider(report_, slab));
    slab_copies(report_, report_.slabs[slab]);
  }
  if (section("Follow a voxel",
              "Click the volume or a slice, or type an index, to see where that voxel lies at each stage."))
    playing ? wrapped("Pause to follow a voxel.", colour::muted) : draw_voxel(lease, probed);
  if (section("All slabs", "Every slab with the state of its copies.", false))
    choose(slab_list(report_, slab));
}

std::optional<Pace> Inspector::draw(Session& session, const Presenter& presenter,
                                    std::optional<Index3> probed) {
  const Document* document = session.document();
  const Lease* lease = document != nullptr ? &document->lease : nullptr;
  const bool playing = document != nullptr && document->playback.playing;
  if (lease != nullptr) refresh(*lease, playing);
  if (lease != nullptr && lease->plan().streams()) {
    draw_bricks(*lease, presenter, probed);
    return std::nullopt;
  }
  if (lease == nullptr || report_.slabs.empty()) {
    wrapped("Open a volume to see its way to the GPU.", colour::muted);
    return std::nullopt;
  }
  const std::optional<Pace> replay = upload_summary(report_, *lease->first().monitor, lease->complete());
  const std::size_t slab = std::min(chosen_slab_.value_or(current_slab(report_)), report_.slabs.size() - 1);
  if (lease->info().frames > 1 &&
      section("Time steps", "The step that is drawn, and the upload of the next."))
    step_uploads(*lease, session.streaming() != nullptr ? session.streaming()->next_step() : nullptr,
                 playing);
  const bool layered = lease->fields().size() > 1;
  if (layered &&
      section(
          "In memory",
          "The channels and labels that are loaded. The rest of the inspector follows the first of these."))
    resident_list(*lease);
  const Field* first = report_.executed ? lease->field(lease->fields().front()) : nullptr;
  if (const DeviceVoxels* source = first != nullptr ? first->source().on_device() : nullptr) {
    if (section("From GPU memory", "The array that was given, and the call that copies it.")) {
      if (report_.slabs.size() > 1) chosen_slab_ = slab_slider(report_, slab).value_or(slab);
      device_source(*source, report_, report_.slabs[slab]);
    }
  } else {
    draw_slabs(*lease, slab, playing, probed);
  }
  if (section("Allocations", "What was asked of CUDA, and what it gave.", false)) allocation_list(report_);
  if (report_.executed &&
      section("Texture", "The array's channel format and the marcher's texture object, as CUDA reports them.",
              false)) {
    fact_list(report_.channel_format);
    fact_list(report_.texture_settings);
  }
  if (report_.executed && section("Device", "The GPU's limits, and its memory after this upload.", false))
    fact_list(device_facts_);
  if (section("Frames", "How pictures reach the window, and how long they take.", false))
    frame_times(presenter);
  return replay;
}

}  // namespace pitchlight::gui
