pitchlight_layer(render SOURCES *.cpp PUBLIC glm::glm fmt::fmt Threads::Threads PRIVATE TBB::tbb)
pitchlight_add_folders(cpu)
