find_package(ZLIB REQUIRED)
pitchlight_tests(io RUNS_PROGRAM LINK pitchlight_io pitchlight_format_libraries ZLIB::ZLIB nlohmann_json::nlohmann_json)
