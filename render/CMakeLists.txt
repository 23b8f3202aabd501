pitchlight_layer(render SOURCES *.cpp PUBLIC glm::glm fmt::fmt Threads::Threads PRIVATE TBB::tbb)
pitchlight_add_folders(cpu)
# GCC vectorises loops of unknown length only at -O3.
set_source_files_properties(reduction.cpp texels.cpp PROPERTIES COMPILE_OPTIONS -O3)
