pitchlight_add_folders(copy3d)
if(PITCHLIGHT_HAS_CUDA)
  pitchlight_layer(cuda SOURCES *.cpp runtime/*.cpp upload/*.cpp upload/*.cu draw/*.cpp draw/*.cu bricks/*.cpp bricks/*.cu
    arrays/*.cpp arrays/*.cu
    PUBLIC pitchlight_render copy3d::copy3d CUDA::cudart_static PRIVATE TBB::tbb)
  # Only what draws: the other kernels must match the host to the bit.
  set_source_files_properties(draw/march_kernels.cu draw/quick_kernels.cu draw/stack_kernels.cu bricks/level_kernels.cu
    bricks/paged_kernels.cu PROPERTIES COMPILE_OPTIONS --use_fast_math)
endif()
pitchlight_add_folders(lab trace)
