pitchlight_layer(io SOURCES base/*.cpp volume/*.cpp volume/*/*.cpp volume/formats/*/*.cpp
  PUBLIC pitchlight_render pitchlight_os nlohmann_json::nlohmann_json PRIVATE TBB::tbb pitchlight_format_libraries
  PkgConfig::xxhash pitchlight_openjpeg)
target_link_libraries(pitchlight_io PRIVATE ${store_libraries_LINK_LIBRARIES})
# Clang, and so clang-tidy, finds a deprecated call inside the std::stable_sort of libstdc++ 12.
target_compile_options(pitchlight_io PRIVATE -Wno-error=deprecated-declarations)
pitchlight_add_folders(volume/dicom/decoder volume/hdf5/worker)

pitchlight_layer(view_files SOURCES scene/*.cpp looks/*.cpp mesh/*.cpp picture/*.cpp
  PUBLIC pitchlight_io PRIVATE PNG::PNG PkgConfig::stb PkgConfig::xxhash ${isal_LIBRARY})
# GCC vectorises loops of unknown length only at -O3.
set_source_files_properties(picture/png.cpp PROPERTIES COMPILE_OPTIONS -O3 SKIP_PRECOMPILE_HEADERS ON)
pitchlight_embed(pitchlight_view_files font_regular ${FONT_REGULAR})
pitchlight_embed(pitchlight_view_files font_strong ${FONT_STRONG})
pitchlight_embed(pitchlight_view_files font_mono ${FONT_MONO})
