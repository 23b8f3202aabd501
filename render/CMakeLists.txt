pitchlight_layer(render SOURCES *.cpp PUBLIC glm::glm fmt::fmt Threads::Threads PRIVATE TBB::tbb)
pitchlight_add_folders(cpu)
# The checksum keeps up with the bus only when its loops are vectorised.
set_source_files_properties(texels.cpp PROPERTIES COMPILE_OPTIONS -O3)
