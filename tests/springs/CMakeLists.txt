include(../support/ScriptTests.cmake)

sinew_add_test(springs_motion SOURCES motion_test.c fixture.c LABELS kernels)
sinew_add_test(springs_calls SOURCES calls_test.c fixture.c LABELS kernels)
sinew_add_test(springs_random
  SOURCES random_test.c ../support/random_character.c ../support/random_calls.c ../support/random_springs.c)

if(TARGET sinew_cli AND NOT CMAKE_CROSSCOMPILING)
  sinew_add_script_test(springs_files node files.js $<TARGET_FILE:sinew_cli>)
  sinew_add_script_test(springs_three_vrm node three-vrm.js $<TARGET_FILE:sinew_cli> ${SINEW_SHARED_DIR})
endif()
