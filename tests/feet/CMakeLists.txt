sinew_add_test(feet_walks SOURCES walks.c walker.c measure.c LIBRARIES sinew_io sinew_motion)
sinew_add_test(feet_state SOURCES state.c walker.c LIBRARIES sinew_io sinew_motion)
sinew_add_test(feet_rigs SOURCES rigs.c ../features/kit.c LABELS kernels)

if(TARGET sinew_cli)
  include(../support/ScriptTests.cmake)
  sinew_add_script_test(feet_takes python3 takes.py ${CMAKE_CROSSCOMPILING_EMULATOR} $<TARGET_FILE:sinew_cli>)
  set_property(TEST feet_takes PROPERTY ENVIRONMENT PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/cli)
endif()
