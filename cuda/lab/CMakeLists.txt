if(PITCHLIGHT_HAS_CUDA)
  set(gpu_sources gpu/*.cpp gpu/*.cu)
  set(gpu_libraries copy3d::copy3d)
endif()
pitchlight_layer(lab SOURCES *.cpp ${gpu_sources}
  PUBLIC pitchlight_render pitchlight_copy_rules pitchlight_process PRIVATE fmt::fmt ${gpu_libraries})
