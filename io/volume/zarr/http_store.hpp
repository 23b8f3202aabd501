#pragma once

#include "io/volume/http/downloads.hpp"
#include "io/volume/zarr/store.hpp"

namespace pitchlight::io::zarr {

// Throws NeedsNetwork unless the bare `url` may be reached. It sends nothing yet.
std::shared_ptr<const Store> http_store(const std::filesystem::path& url,
                                        DiskCache& disk = http::user_downloads(),
                                        http::Patience patience = {});

}  // namespace pitchlight::io::zarr
