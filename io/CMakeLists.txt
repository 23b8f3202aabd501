pitchlight_layer(io SOURCES *.cpp data/*.cpp raw/*.cpp formats/*.cpp dicom/*.cpp tiff/*.cpp
  PUBLIC pitchlight_render PRIVATE TBB::tbb $<TARGET_NAME_IF_EXISTS:pitchlight_format_libraries>)
pitchlight_add_folders(view)
