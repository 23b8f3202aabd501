pitchlight_tests(copy3d RUNS_PROGRAM LINK pitchlight_lab nlohmann_json::nlohmann_json ${CMAKE_DL_LIBS}
  $<$<BOOL:${PITCHLIGHT_HAS_CUDA}>:copy3d::copy3d>)
if(PITCHLIGHT_HAS_CUDA)
  # Only so that clang-tidy learns how it is compiled.
  add_library(copy3d_example OBJECT EXCLUDE_FROM_ALL ${PROJECT_SOURCE_DIR}/cuda/copy3d/example/upload.cpp)
  target_link_libraries(copy3d_example PRIVATE copy3d::copy3d)
  add_test(NAME Copy3dBuild.UnitsAreCheckedAndTheExampleBuilds
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/build_test.sh ${CMAKE_COMMAND} ${PROJECT_SOURCE_DIR}/cuda/copy3d)
  set_tests_properties(Copy3dBuild.UnitsAreCheckedAndTheExampleBuilds PROPERTIES ENVIRONMENT
    "CXX=${CMAKE_CXX_COMPILER};CMAKE_GENERATOR=${CMAKE_GENERATOR};CUDAToolkit_ROOT=${CUDAToolkit_BIN_DIR}/..")
endif()
