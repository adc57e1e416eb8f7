sinew_add_example(retarget "left foot at .*right foot at .*has come" sinew_motion)
