add_executable(example_combat combat.c)
sinew_configure(example_combat)
target_link_libraries(example_combat PRIVATE sinew_io)
