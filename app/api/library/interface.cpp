#include <future>

#include "app/api/arrays.hpp"
#include "app/api/kept_renderer.hpp"
#include "app/api/window_thread.hpp"
#include "io/base/json_writer.hpp"
#include "io/base/limits.hpp"
#include "render/base/quantities.hpp"

// NOLINTBEGIN(readability-identifier-naming): C's names.
struct pitchlight_renderer {
  pitchlight::api::KeptRenderer kept;
};

struct pitchlight_viewer {
  pitchlight::api::WindowThread window;
};
// NOLINTEND(readability-identifier-naming)

namespace {

using namespace pitchlight;

std::string& last_error() {
  thread_local std::string message;
  return message;
}

struct Result : pitchlight_result {
  std::string text;
  Image picture;
  Mesh mesh;
  std::unique_ptr<std::byte[]> voxels;
};

void hand_over(std::unique_ptr<Result> result, pitchlight_result** to) {
  result->json = result->text.c_str();
  *to = result.release();
}

pitchlight_status status_of(const std::exception& error) {
  last_error() = error.what();
  if (dynamic_cast<const std::bad_alloc*>(&error) != nullptr) {
    last_error() = "The host is out of memory.";
    return PITCHLIGHT_OUT_OF_MEMORY;
  }
  return dynamic_cast<const UsageError*>(&error) != nullptr    ? PITCHLIGHT_BAD_USAGE
         : dynamic_cast<const OutOfMemory*>(&error) != nullptr ? PITCHLIGHT_OUT_OF_MEMORY
         : dynamic_cast<const DeviceError*>(&error) != nullptr ? PITCHLIGHT_DEVICE_FAILED
         : dynamic_cast<const Cancelled*>(&error) != nullptr   ? PITCHLIGHT_CANCELLED
                                                               : PITCHLIGHT_BAD_INPUT;
}

// Runs `work` on another thread, so that the caller's never touches CUDA. `needed` must not be null.
pitchlight_status attempt(std::initializer_list<const void*> needed, const pitchlight_call* call,
                          const std::function<void(const Progress&)>& work) noexcept {
  try {
    if (std::ranges::count(needed, nullptr) > 0) throw UsageError("An argument is null.");
    const std::stop_source stop;
    std::future<void> done = std::async(std::launch::async, work, Progress{stop.get_token()});
    while (done.wait_for(std::chrono::milliseconds(20)) != std::future_status::ready) {
      if (call != nullptr && call->cancel != nullptr && *call->cancel != 0) stop.request_stop();
    }
    done.get();
    return PITCHLIGHT_OK;
  } catch (const std::exception& error) {
    return status_of(error);
  }
}

cli::Stages every_stage(const Progress& progress) {
  return [&progress](const std::string&) { return progress; };
}

json::Value description_of(const VolumeInfo& info, std::endian order) {
  json::Value rows;
  for (int row = 0; row < 4; ++row) {
    const glm::dmat4& matrix = info.index_to_world;
    rows.push_back({matrix[0][row], matrix[1][row], matrix[2][row], matrix[3][row]});
  }
  return {{"shape", {info.frames, info.channels, info.size.z, info.size.y, info.size.x}},
          {"type", name_of(info.type)},
          {"endian", order == std::endian::big ? "big" : "little"},
          {"slope", info.slope},
          {"intercept", info.intercept},
          {"index_to_world", rows},
          {"in_millimetres", info.in_millimetres},
          {"patient_oriented", info.patient_oriented},
          {"channel_names",
           json::list_of(info.channel_info, [](const ChannelInfo& channel) { return channel.name; })}};
}

std::unique_ptr<Result> read_whole(const VolumeSource& source, const Progress& progress) {
  const VolumeInfo& info = source.info();
  const std::uint64_t volumes = checked_product(info.channels, info.frames),
                      bytes = checked_product(volumes, info.stored_bytes());
  if (bytes > io::free_memory())
    throw OutOfMemory(info.name + " takes " + binary_size(bytes) + ", which is more than the host has free.");
  auto result = std::make_unique<Result>();
  result->text = json::to_text(description_of(info, source.byte_order()));
  result->voxels = std::make_unique_for_overwrite<std::byte[]>(bytes);
  result->data[0] = result->voxels.get();
  const std::uint64_t slice_bytes = info.stored_bytes() / info.size.z, depth = source.chunk_size().z;
  for (std::uint64_t volume = 0; volume < volumes; ++volume) {
    for (std::uint64_t z = 0; z < info.size.z; z += depth) {
      const std::uint64_t slices = std::min(depth, info.size.z - z);
      progress.advance(0);
      source.read(
          {{0, 0, z}, {info.size.x, info.size.y, slices}}, {volume % info.channels, volume / info.channels},
          {&result->voxels[(volume * info.size.z + z) * slice_bytes], slices * slice_bytes}, progress.stop);
    }
  }
  return result;
}

}  // namespace

const char* pitchlight_last_error() {
  return last_error().c_str();
}

void pitchlight_free(pitchlight_result* result) {
  delete static_cast<Result*>(result);
}

pitchlight_status pitchlight_render(const pitchlight_call* call) {
  return attempt({call}, call, [&](const Progress& progress) {
    cli::RenderRequest request;
    api::parse(*call, cli::render_options(request), request.input);
    cli::render_to_file(request, {every_stage(progress)});
  });
}

pitchlight_status pitchlight_measure(const pitchlight_call* call, pitchlight_result** rows) {
  return attempt({call, static_cast<void*>(rows)}, call, [&](const Progress& progress) {
    cli::MeasureRequest request{.json = true};
    api::parse(*call, api::table_options(request), request.input);
    auto result = std::make_unique<Result>();
    result->text = cli::measured_text(request, every_stage(progress));
    hand_over(std::move(result), rows);
  });
}

pitchlight_status pitchlight_mesh(const pitchlight_call* call, pitchlight_result** mesh) {
  return attempt({call, static_cast<void*>(mesh)}, call, [&](const Progress& progress) {
    cli::MeshRequest request;
    api::parse(*call, api::surface_options(request), request.input);
    auto result = std::make_unique<Result>();
    Mesh& made = result->mesh = cli::make_mesh(request, every_stage(progress));
    result->text = json::to_text({{"points", made.points.size()}, {"triangles", made.triangles.size()}});
    result->data[0] = made.points.data();
    result->data[1] = made.triangles.data();
    hand_over(std::move(result), mesh);
  });
}

pitchlight_status pitchlight_read(const pitchlight_call* call, pitchlight_result** volume) {
  return attempt({call, static_cast<void*>(volume)}, call, [&](const Progress& progress) {
    cli::SceneInput input;
    api::parse(*call, api::reading_options(input), input);
    const SharedSource source = open_volume(input.file, input.open, progress);
    cli::print_notes(source->info());
    hand_over(read_whole(*source, progress), volume);
  });
}

pitchlight_status pitchlight_open(const pitchlight_call* call, pitchlight_renderer** renderer) {
  return attempt({call, static_cast<void*>(renderer)}, call,
                 [&](const Progress& progress) { *renderer = new pitchlight_renderer{{*call, progress}}; });
}

pitchlight_status pitchlight_draw(pitchlight_renderer* renderer, const pitchlight_call* changes,
                                  pitchlight_result** picture) {
  return attempt({renderer, changes, static_cast<void*>(picture)}, changes, [&](const Progress& progress) {
    auto result = std::make_unique<Result>();
    Image& whole = result->picture;
    renderer->kept.draw(*changes, {}, progress, [&](ImageSize size, Image band, int top) {
      if (top > 0) return static_cast<void>(std::ranges::copy(band.pixels, &whole.at(0, top)));
      whole = std::move(band);
      whole.size = size;
      whole.pixels.resize(size.pixels());
    });
    result->text = json::to_text({{"width", whole.size.width}, {"height", whole.size.height}});
    result->data[0] = whole.pixels.data();
    hand_over(std::move(result), picture);
  });
}

pitchlight_status pitchlight_draw_into(pitchlight_renderer* renderer, const pitchlight_call* changes,
                                       const pitchlight_array* picture) {
  return attempt({renderer, changes, picture}, changes, [&](const Progress& progress) {
    const api::PictureArray target(*picture);
    renderer->kept.draw(*changes, target.size(), progress,
                        [&](ImageSize, const Image& band, int top) { target.write(band, top); });
  });
}

void pitchlight_close(pitchlight_renderer* renderer) {
  attempt({}, nullptr, [&](const Progress&) { delete renderer; });
}

pitchlight_status pitchlight_view(const pitchlight_call* call, pitchlight_viewer** viewer) {
  return attempt({call, static_cast<void*>(viewer)}, call,
                 [&](const Progress& progress) { *viewer = new pitchlight_viewer{{*call, progress.stop}}; });
}

pitchlight_status pitchlight_update(pitchlight_viewer* viewer, const pitchlight_array* array) {
  return attempt({viewer, array}, nullptr, [&](const Progress&) { viewer->window.update(*array); });
}

pitchlight_status pitchlight_wait(pitchlight_viewer* viewer, double seconds, int* is_open) {
  return attempt({viewer, is_open}, nullptr,
                 [&](const Progress&) { *is_open = viewer->window.is_open(seconds) ? 1 : 0; });
}

void pitchlight_close_viewer(pitchlight_viewer* viewer) {
  attempt({}, nullptr, [&](const Progress&) { delete viewer; });
}
