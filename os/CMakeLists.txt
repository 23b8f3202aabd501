pitchlight_layer(os SOURCES *.cpp PUBLIC pitchlight_render)
