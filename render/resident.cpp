#include "render/resident.hpp"

#include <algorithm>

#include "render/stack_planner.hpp"
#include "render/stopwatch.hpp"

namespace pitchlight {
namespace {

// The colours' places stay, since they set the span of the transfer table.
void bleach(TransferFunction& transfer) {
  for (ColourPoint& point : transfer.colours) point.colour = {};
  transfer.lighting = {};
}

// The scene less what cannot change how much light gets through. A field that is not named here counts.
Scene matter_of(Scene scene) {
  scene.camera = {};
  scene.light = {.occlusion = scene.light.occlusion};
  scene.cinematic = {};
  scene.background = {};
  scene.annotations = {};
  bleach(scene.transfer);
  for (Channel& channel : scene.other_channels) bleach(channel.transfer);
  for (Label& label : scene.labels.listed) label = {.id = label.id, .visible = label.visible};
  return scene;
}

}  // namespace

Resident::Resident(std::shared_ptr<const VolumeSource> source, Selection selection)
    : source_(std::move(source)), selection_(selection) {
  check_selection(source_->info(), selection);
}

void Resident::empty_for(Selection selection) {
  check_selection(source_->info(), selection);
  const std::scoped_lock lock(mutex_);
  selection_ = selection;
  landed_slices_ = 0;
  contents_.reset();
}

const Statistics& Resident::statistics() const {
  if (!contents_) throw std::logic_error("a volume has no statistics before its upload");
  return contents_->statistics;
}

Resident::Lit Resident::lit_by(const StackPlan& plan, const Scene& scene) {
  Lit lit{.matter = matter_of(scene)};
  for (const Resident* channel : plan.channels) lit.contents.push_back(channel->contents_);
  if (plan.labels != nullptr) lit.contents.push_back(plan.labels->contents_);
  const kernel::Vec3 direction = plan.params.key.direction;
  if (plan.params.key.shadows) lit.beam_direction = {direction.x, direction.y, direction.z};
  return lit;
}

FrameTimes Resident::render(const Scene& scene, const FrameRequest& request, PixelTarget target) {
  const auto same_kind = [this](Backend* other) {
    if (typeid(*other) != typeid(*this)) throw std::logic_error("a companion is of another back end");
    return static_cast<Resident*>(other);
  };
  Residents residents{.selected = this};
  for (Backend* channel : request.companions.channels) residents.others.push_back(same_kind(channel));
  if (request.companions.labels != nullptr) residents.labels = same_kind(request.companions.labels);

  // In one order, since another thread may draw the same volumes with another of them selected.
  std::vector<Resident*> all = residents.others;
  all.insert(all.end(), {this, residents.labels != nullptr ? residents.labels : this});
  std::ranges::sort(all);
  all.erase(std::unique(all.begin(), all.end()), all.end());
  std::vector<std::unique_lock<std::mutex>> locks;
  locks.reserve(all.size());
  for (Resident* resident : all) locks.emplace_back(resident->mutex_);

  const Stopwatch stopwatch;
  StackPlan plan = plan_stack(residents, scene, request);
  std::unique_ptr<SampleSums> sums;
  plan.run = request.run.value_or(SampleRun{0, std::clamp(scene.cinematic.samples, 1, most_samples)});
  if (plan.run.sums == nullptr) plan.run.sums = &sums;
  std::optional<Lit> lit;
  if (plan.uses_fields()) {
    lit = lit_by(plan, scene);
    plan.matter_stale = !lit_ || lit->matter != lit_->matter || lit->contents != lit_->contents;
    plan.beam_stale =
        lit->beam_direction && (plan.matter_stale || lit->beam_direction != lit_->beam_direction);
    lit_.reset();  // Until the fields are whole again.
  }
  const double planning_ms = stopwatch.ms();
  FrameTimes times = draw(plan, target);
  if (lit) lit_ = std::move(lit);
  times.prepare_ms += planning_ms;
  return times;
}

}  // namespace pitchlight
