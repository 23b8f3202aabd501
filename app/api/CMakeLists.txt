pitchlight_layer(api SOURCES *.cpp PUBLIC pitchlight_cli pitchlight_gui)
target_include_directories(pitchlight_api PUBLIC include)

# It exports the C interface alone, so its CUDA runtime and its ImGui never meet those of the program that loads it.
add_library(pitchlight_library SHARED library/interface.cpp)
add_library(Pitchlight::pitchlight ALIAS pitchlight_library)
target_link_libraries(pitchlight_library PRIVATE pitchlight_api)
target_precompile_headers(pitchlight_library REUSE_FROM ${precompiled_headers})
target_link_options(pitchlight_library PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/library/exports.map)
target_include_directories(pitchlight_library INTERFACE
  "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include;${PROJECT_SOURCE_DIR}/cuda/copy3d/include>" $<INSTALL_INTERFACE:include>)
target_compile_features(pitchlight_library INTERFACE cxx_std_20)
set_target_properties(pitchlight_library PROPERTIES OUTPUT_NAME pitchlight EXPORT_NAME pitchlight SOVERSION 0 DEFINE_SYMBOL ""
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
add_dependencies(installable pitchlight_library)

set(package lib/cmake/Pitchlight)
install(TARGETS pitchlight_library EXPORT PitchlightTargets DESTINATION lib)
install(DIRECTORY include/pitchlight DESTINATION include)
install(EXPORT PitchlightTargets NAMESPACE Pitchlight:: DESTINATION ${package})
install(FILES library/PitchlightConfig.cmake DESTINATION ${package})
