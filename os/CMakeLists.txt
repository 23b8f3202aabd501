pitchlight_layer(os SOURCES *.cpp team/*.cpp PUBLIC pitchlight_render PRIVATE ${CMAKE_DL_LIBS})

if(PITCHLIGHT_HAS_MPI)
  # Only this module links MPI, and it is loaded only under a launcher such as mpirun.
  add_library(pitchlight_mpi MODULE mpi/mpi_messenger.cpp)
  target_link_libraries(pitchlight_mpi PRIVATE pitchlight_options MPI::MPI_CXX)
  set_target_properties(pitchlight_mpi PROPERTIES
    OUTPUT_NAME pitchlight-mpi LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR} INSTALL_RPATH_USE_LINK_PATH ON)
  add_dependencies(pitchlight_os pitchlight_mpi)
  install(TARGETS pitchlight_mpi LIBRARY DESTINATION lib/pitchlight COMPONENT mpi)
endif()
