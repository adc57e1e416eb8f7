include(gl.cmake OPTIONAL)

add_executable(example_layers layers.c)
sinew_configure(example_layers)
target_link_libraries(example_layers PRIVATE sinew_io)
if(SINEW_TESTING)
  add_test(NAME example_layers COMMAND example_layers WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(example_layers PROPERTIES PASS_REGULAR_EXPRESSION "wrist layer 0.2, .*wrist layer 1.0, finger at")
endif()
