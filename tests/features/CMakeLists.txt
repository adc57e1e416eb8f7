sinew_glob(sources .)
sinew_add_test(features SOURCES ${sources})

if(TARGET example_patrol)
  include(../support/ScriptTests.cmake)
  add_dependencies(tests example_patrol)
  sinew_add_script_test(example_patrol python3 patrol.py ${CMAKE_CROSSCOMPILING_EMULATOR} $<TARGET_FILE:example_patrol>)
endif()
