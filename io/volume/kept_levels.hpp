#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <span>
#include <string>

#include "io/volume/open_options.hpp"
#include "render/levels/level_store.hpp"

namespace pitchlight::io {

// A hash that differs once any of the files is changed or replaced, or the options pick other voxels, or
// `more` differs.
std::string identity_of(std::span<const std::filesystem::path> files, const OpenOptions& options,
                        const std::string& more = {});

// Keeps built levels in the user's cache folder, for the volume that `options` make of these files as they
// are now. Once any of them is changed or replaced, what was kept is never found again.
std::shared_ptr<LevelStore> level_store_for(std::span<const std::filesystem::path> files,
                                            const OpenOptions& options);

// As that, for a volume that is also made of every file below `chunks`. There may be millions, so they are
// looked at only once a level is wanted.
std::shared_ptr<LevelStore> level_store_for(std::span<const std::filesystem::path> files,
                                            const OpenOptions& options, const std::filesystem::path& chunks);

// For a sequence, each of whose time steps has a store of its own, or null.
using StoreOfStep = std::function<std::shared_ptr<LevelStore>(std::uint64_t frame)>;
std::shared_ptr<LevelStore> level_store_by_step(StoreOfStep store_of);

}  // namespace pitchlight::io
