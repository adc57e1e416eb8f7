if(NOT TARGET sinew_cli)
  return()
endif()
include(../support/ScriptTests.cmake)
add_dependencies(tests sinew_cli)

# The scripts take the words that run the program, so that it may run under an emulator.
set(program ${CMAKE_CROSSCOMPILING_EMULATOR} $<TARGET_FILE:sinew_cli>)
sinew_add_script_test(cli_commands python3 commands.py ${program})
sinew_add_script_test(cli_takes python3 takes.py ${program})

get_target_property(paths sinew COMPILE_DEFINITIONS)
list(FILTER paths INCLUDE REGEX "^SN_HAVE_")
list(TRANSFORM paths REPLACE "^SN_HAVE_" "")
list(TRANSFORM paths TOLOWER)
foreach(path ${paths})
  sinew_add_script_test(conformance_${path} python3 conformance.py ${program})
  set_property(TEST conformance_${path} PROPERTY ENVIRONMENT SINEW_SIMD=${path} SINEW_SHARED_DIR=${SINEW_SHARED_DIR})
endforeach()
