if(NOT TARGET sinew_cli)
  return()
endif()
include(../support/ScriptTests.cmake)
add_dependencies(tests sinew_cli)

# The scripts take the words that run the program, so that it may run under an emulator.
set(program ${CMAKE_CROSSCOMPILING_EMULATOR} $<TARGET_FILE:sinew_cli>)
# What the build was configured to read, such as FBX and DRACO.
get_target_property(readers sinew_io COMPILE_DEFINITIONS)
list(FILTER readers INCLUDE REGEX "^SN_HAVE_")
list(TRANSFORM readers REPLACE "^SN_HAVE_" "")
list(JOIN readers " " readers)
set(configuration "SINEW_READERS=${readers}"
  SINEW_RENDERS=$<TARGET_EXISTS:sinew_render_command> SINEW_RUNS_LUA=$<TARGET_EXISTS:sinew_lua>)

set(scripts commands takes targets clips game formats cook)
if(NOT WIN32)
  list(APPEND scripts inputs output)
endif()
foreach(script ${scripts})
  sinew_add_script_test(cli_${script} python3 ${script}.py ${program})
  set_property(TEST cli_${script} PROPERTY ENVIRONMENT ${configuration})
endforeach()

get_target_property(paths sinew COMPILE_DEFINITIONS)
list(FILTER paths INCLUDE REGEX "^SN_HAVE_")
list(TRANSFORM paths REPLACE "^SN_HAVE_" "")
list(TRANSFORM paths TOLOWER)
foreach(path ${paths})
  sinew_add_script_test(conformance_${path} python3 conformance.py ${program})
  set_property(TEST conformance_${path} PROPERTY ENVIRONMENT
    SINEW_SIMD=${path} SINEW_SHARED_DIR=${SINEW_SHARED_DIR} ${configuration})
endforeach()
