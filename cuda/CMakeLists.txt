pitchlight_add_folders(copy3d)
if(PITCHLIGHT_HAS_CUDA)
  pitchlight_layer(cuda SOURCES *.cpp runtime/*.cpp upload/*.cpp upload/*.cu draw/*.cpp draw/*.cu bricks/*.cpp bricks/*.cu
    arrays/*.cpp arrays/*.cu
    PUBLIC pitchlight_render copy3d::copy3d CUDA::cudart_static PRIVATE TBB::tbb)
  # Only what draws: the other kernels must match the host to the bit.
  set_source_files_properties(draw/march_kernels.cu draw/quick_kernels.cu draw/stack_kernels.cu bricks/level_kernels.cu
    bricks/paged_kernels.cu PROPERTIES COMPILE_OPTIONS --use_fast_math)
  # Fused arithmetic would give a voxel that lies midway between two labels another one than the host does.
  set_source_files_properties(arrays/measuring_kernels.cu PROPERTIES COMPILE_OPTIONS --fmad=false)
endif()
pitchlight_add_folders(lab trace)
