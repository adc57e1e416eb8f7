# To add an example, put NAME.c here, and beside it a NAME.cmake that calls sinew_add_example().

# An example of one file, and what its test expects it to print. Any further arguments are libraries to link.
function(sinew_add_example name expected)
  add_executable(example_${name} ${name}.c)
  sinew_configure(example_${name})
  target_link_libraries(example_${name} PRIVATE ${ARGN} sinew_io)
  if(SINEW_TESTING)
    add_dependencies(tests example_${name})
    add_test(NAME example_${name} COMMAND example_${name} WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
    set_tests_properties(example_${name} PROPERTIES PASS_REGULAR_EXPRESSION "${expected}")
  endif()
endfunction()

sinew_add_example(layers "wrist layer 0.2, .*wrist layer 1.0, finger at")
sinew_add_example(hit_boxes "Head: 7500 hit.*Chest: 2500 hit.*Hips: 2500 hit")
sinew_add_example(talking_face "blink 1.0, smile 0.0, frown 0.0, aa 0.5, ee 0.5, oo 0.0.*blink 0.0, .* ee 0.2, oo 0.8")

file(GLOB example_lists CONFIGURE_DEPENDS *.cmake)
foreach(example_list ${example_lists})
  include(${example_list})
endforeach()
