# The application may use every layer below it.
add_library(pitchlight_lower_layers INTERFACE)
foreach(layer render cpu copy_rules cuda lab trace io view_files)
  target_link_libraries(pitchlight_lower_layers INTERFACE $<TARGET_NAME_IF_EXISTS:pitchlight_${layer}>)
endforeach()

pitchlight_layer(app SOURCES *.cpp workbench/*.cpp PUBLIC pitchlight_lower_layers nlohmann_json::nlohmann_json)
set_source_files_properties(version.cpp PROPERTIES COMPILE_DEFINITIONS PITCHLIGHT_VERSION="${PROJECT_VERSION}")
pitchlight_add_folders(gui cli)
