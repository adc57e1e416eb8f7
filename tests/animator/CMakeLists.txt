sinew_add_test(animator_memory SOURCES memory_test.c ../support/random_character.c ../support/random_calls.c)
