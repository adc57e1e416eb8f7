sinew_add_test(pose SOURCES pose_test.c ../support/random_character.c ../support/random_calls.c LABELS kernels)
