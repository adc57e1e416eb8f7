sinew_add_example(own_states "the walk suits 0.7 m/s")
