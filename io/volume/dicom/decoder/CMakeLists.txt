# Whatever links io/ needs this program, so it cannot link io/ itself.
add_executable(pitchlight-decode main.cpp ../jpeg2000.cpp ../stream_depth.cpp ../../data/stored_type.cpp)
target_link_libraries(pitchlight-decode PRIVATE
  pitchlight_os pitchlight_format_libraries pitchlight_openjpeg)
target_link_options(pitchlight-decode PRIVATE LINKER:--as-needed)
set_target_properties(pitchlight-decode PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
add_dependencies(pitchlight_io pitchlight-decode)
install(TARGETS pitchlight-decode RUNTIME DESTINATION lib/pitchlight)
