target_sources(${target} PRIVATE ../tests/support/random_character.c ../tests/support/random_calls.c)
target_include_directories(${target} PRIVATE ../tests ../src)
