sinew_add_example(retarget "right foot at 0.37 s.*left foot at 0.77 s.*bear.glb has come 0.4 m.*hare.glb has come 1.2 m" sinew_motion)
