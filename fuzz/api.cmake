target_sources(${target} PRIVATE ../tests/support/random_character.c ../tests/support/random_calls.c
  ../tests/support/random_springs.c ../tests/support/random_feet.c ../tests/support/random_face.c)
target_include_directories(${target} PRIVATE ../tests ../src)
