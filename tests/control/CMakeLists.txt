set(random ../support/random_character.c ../support/random_calls.c)
sinew_add_test(control_properties SOURCES properties_test.c ${random})
sinew_add_test(control_states SOURCES states_test.c)
