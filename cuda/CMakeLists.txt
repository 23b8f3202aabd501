pitchlight_add_folders(copy3d)
pitchlight_add_folders(lab trace)
