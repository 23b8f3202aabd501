pitchlight_layer(cpu SOURCES *.cpp packets/*.cpp PUBLIC pitchlight_render PRIVATE TBB::tbb PkgConfig::highway)
# Lets sqrtf and lrintf be single instructions. NaN keeps its meaning.
target_compile_options(pitchlight_cpu PRIVATE -fno-math-errno -fno-trapping-math)
set_target_properties(pitchlight_cpu PROPERTIES DISABLE_PRECOMPILE_HEADERS ON)
