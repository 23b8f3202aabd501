pitchlight_layer(gui SOURCES *.cpp */*.cpp PUBLIC pitchlight_app dear_imgui glad)
