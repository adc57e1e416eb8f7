# The example that links the core alone. Its test cooks the file first.

add_executable(example_shipped shipped.c)
sinew_configure(example_shipped)
target_link_libraries(example_shipped PRIVATE sinew)
if(SINEW_TESTING AND TARGET sinew_cli)
  add_dependencies(tests example_shipped sinew_cli)
  add_test(NAME example_shipped_cook COMMAND sinew_cli cook ${CMAKE_CURRENT_SOURCE_DIR}/character.take.json -o character.sinew)
  add_test(NAME example_shipped COMMAND example_shipped character.sinew)
  set_tests_properties(example_shipped_cook PROPERTIES FIXTURES_SETUP cooked_character)
  set_tests_properties(example_shipped PROPERTIES FIXTURES_REQUIRED cooked_character
    PASS_REGULAR_EXPRESSION "right foot.*left foot")
endif()
