pitchlight_layer(trace SOURCES *.cpp judge/*.cpp
  PUBLIC pitchlight_render pitchlight_copy_rules pitchlight_os PRIVATE fmt::fmt nlohmann_json::nlohmann_json)

if(PITCHLIGHT_HAS_CUDA)
  # Toolkits keep CUPTI with the rest or under extras/.
  cmake_path(GET CUDAToolkit_BIN_DIR PARENT_PATH toolkit)
  find_path(PITCHLIGHT_CUPTI_INCLUDE cupti.h HINTS ${CUDAToolkit_INCLUDE_DIRS} ${toolkit}/extras/CUPTI/include)
  find_library(PITCHLIGHT_CUPTI_LIBRARY cupti HINTS ${CUDAToolkit_LIBRARY_DIR} ${toolkit}/extras/CUPTI/lib64)
endif()
if(NOT PITCHLIGHT_HAS_CUDA OR NOT PITCHLIGHT_CUPTI_INCLUDE OR NOT PITCHLIGHT_CUPTI_LIBRARY)
  message(STATUS "CUPTI was not found, so this build has no tracer")
  return()
endif()

# Loaded into other people's programs, so it links nothing of ours and exports one symbol.
file(GLOB sources CONFIGURE_DEPENDS injection/*.cpp)
add_library(pitchlight_injection MODULE ${sources})
target_include_directories(pitchlight_injection SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS} ${PITCHLIGHT_CUPTI_INCLUDE}
  ${xxhash_INCLUDE_DIRS})
target_link_libraries(pitchlight_injection PRIVATE
  pitchlight_options pitchlight_copy_rules ${PITCHLIGHT_CUPTI_LIBRARY} Threads::Threads ${CMAKE_DL_LIBS})
set_target_properties(pitchlight_injection PROPERTIES
  OUTPUT_NAME pitchlight-trace LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR} INSTALL_RPATH_USE_LINK_PATH ON)
add_dependencies(pitchlight_trace pitchlight_injection)
install(TARGETS pitchlight_injection LIBRARY DESTINATION lib/pitchlight)
