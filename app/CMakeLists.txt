# Opens, draws, exports and measures. It links no window, lab or tracer.
pitchlight_layer(engine SOURCES engine/*/*.cpp
  PUBLIC pitchlight_view_files pitchlight_cpu $<TARGET_NAME_IF_EXISTS:pitchlight_cuda>)

pitchlight_layer(app SOURCES *.cpp capture/*.cpp session/*.cpp
  PUBLIC pitchlight_engine pitchlight_copy_rules pitchlight_lab pitchlight_trace)
set_source_files_properties(version.cpp PROPERTIES COMPILE_DEFINITIONS PITCHLIGHT_VERSION="${PROJECT_VERSION}")
pitchlight_add_folders(gui cli api)
