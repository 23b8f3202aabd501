pitchlight_layer(process SOURCES *.cpp PUBLIC pitchlight_render)
