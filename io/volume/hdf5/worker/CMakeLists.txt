# Whatever links io/ needs this program, so it cannot link io/ itself.
add_executable(pitchlight-hdf5 main.cpp data_sets.cpp objects.cpp)
target_link_libraries(pitchlight-hdf5 PRIVATE pitchlight_os pitchlight_libhdf5 nlohmann_json::nlohmann_json)
target_link_options(pitchlight-hdf5 PRIVATE LINKER:--as-needed)
set_target_properties(pitchlight-hdf5 PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
add_dependencies(pitchlight_io pitchlight-hdf5)
install(TARGETS pitchlight-hdf5 RUNTIME DESTINATION lib/pitchlight)
