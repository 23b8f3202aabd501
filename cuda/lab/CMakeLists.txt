if(PITCHLIGHT_HAS_CUDA)
  set(gpu_sources gpu/*.cpp gpu/*.cu)
  set(gpu_libraries pitchlight_cuda)
endif()
pitchlight_layer(lab SOURCES *.cpp ${gpu_sources}
  PUBLIC pitchlight_render pitchlight_copy_rules pitchlight_os PRIVATE fmt::fmt ${gpu_libraries})
