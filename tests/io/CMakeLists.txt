pitchlight_tests(io RUNS_PROGRAM LINK pitchlight_test_files nlohmann_json::nlohmann_json)
if(PITCHLIGHT_SANITIZE)
  target_compile_definitions(io_tests PRIVATE PITCHLIGHT_SANITIZED)
endif()
