sinew_add_test(crowd SOURCES crowd.c LABELS platform)
sinew_add_test(throttle SOURCES throttle.c ../support/random_character.c ../support/random_calls.c
  LIBRARIES sinew_io LABELS platform kernels)
