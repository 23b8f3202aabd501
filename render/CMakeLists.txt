pitchlight_layer(render SOURCES base/*.cpp volume/*.cpp levels/*.cpp survey/*.cpp scene/*.cpp select/*.cpp looks/*.cpp
  cache/*.cpp bricks/*.cpp frame/*.cpp
  PUBLIC glm::glm fmt::fmt Threads::Threads PRIVATE TBB::tbb)
pitchlight_add_folders(cpu)
# GCC vectorises loops of unknown length only at -O3, and comparisons of floats only if they cannot trap.
set_source_files_properties(levels/pooling.cpp volume/voxel_type.cpp cache/texels.cpp select/box_values.cpp PROPERTIES
  COMPILE_OPTIONS "-O3;-fno-trapping-math" SKIP_PRECOMPILE_HEADERS ON)
