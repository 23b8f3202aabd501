#include "app/capture/evidence.hpp"

#include <fmt/core.h>

#include <map>

#include "app/capture/drift.hpp"
#include "app/capture/layout_evidence.hpp"
#include "app/capture/type_evidence.hpp"

namespace pitchlight {
namespace {

// These bound the time that a long run takes to examine.
constexpr std::size_t most_sources = 64, sources_per_place = 3, passes_per_array = 4;

void name_types(trace::Capture& capture, const io::Bytes& voxels) {
  std::vector<std::size_t> tries(capture.volumes.size());
  for (const trace::Step& step : capture.steps) {
    if (!step.write || step.write->source.empty()) continue;
    trace::CapturedVolume& volume = capture.volumes.at(step.write->volume);
    if (volume.format.bits != 0 || ++tries[step.write->volume] > sources_per_place) continue;
    const auto coding = likely_coding(SavedBytes(voxels, step.write->source).sample_from_start());
    if (coding && volume.rows.size.x % coding->bytes() == 0) volume.format = format_of(*coding);
  }
}

void examine_sources(trace::Capture& capture, const io::Bytes& voxels) {
  std::map<std::pair<std::vector<std::string>, std::size_t>, std::size_t> examined;  // By place and volume.
  std::size_t all = 0, passed_over = 0;
  for (const trace::Step& step : capture.steps) {
    if (!step.write || step.write->source.empty() || !can_show_layout(*step.write)) continue;
    const trace::RecordedCall& call = capture.record.calls.at(step.call);
    if (++examined[{call.stack, step.write->volume}] > sources_per_place) continue;
    if (++all > most_sources) {
      ++passed_over;
    } else if (const auto finding = layout_mismatch(SavedBytes(voxels, step.write->source), *step.write,
                                                    capture.volumes.at(step.write->volume), call)) {
      capture.record.add(*finding, step.call);
    }
  }
  if (passed_over > 0)
    capture.record.notes.push_back(
        fmt::format("The layout of {} was not examined. Choose them with --capture-writes.",
                    trace::counted(passed_over, "later source", "later sources")));
}

// A pass is a rewrite of the whole array from the device, by a copy or through a surface.
void examine_passes(trace::Capture& capture, std::size_t index, const io::Bytes& voxels) {
  const trace::CapturedVolume& volume = capture.volumes[index];
  const trace::Saved* last = nullptr;
  std::vector<glm::dvec3> shifts;
  std::size_t call = 0;
  for (const trace::Step& step : capture.steps) {
    if (!step.write || step.write->volume != index || shifts.size() == passes_per_array) continue;
    const trace::Write& write = *step.write;
    if (last != nullptr && write.after == *last) continue;
    const bool is_pass =
        !write.from_host && (write.written.bytes() == 0 || write.written.bytes() == volume.rows.bytes());
    if (is_pass && last != nullptr && !last->empty() && !write.after.empty()) {
      shifts.push_back(shift_between(SavedBytes(voxels, *last), SavedBytes(voxels, write.after), volume)
                           .value_or(glm::dvec3(0.0)));
      call = step.call;
    }
    last = &write.after;
  }
  if (const auto finding = drift_finding(shifts, volume)) capture.record.add(*finding, call);
}

}  // namespace

void add_evidence(trace::Capture& capture, const io::Bytes& voxels) {
  name_types(capture, voxels);
  examine_sources(capture, voxels);
  for (std::size_t i = 0; i < capture.volumes.size(); ++i) {
    if (capture.volumes[i].filter != trace::Filter::no_texture) examine_passes(capture, i, voxels);
  }
}

}  // namespace pitchlight
