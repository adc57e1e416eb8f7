sinew_add_example(mirror "as made: the left.*state: the right.*clip: the right" sinew_motion)
