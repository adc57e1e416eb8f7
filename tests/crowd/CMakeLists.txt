sinew_add_test(crowd SOURCES crowd.c LABELS platform)
sinew_add_test(throttle SOURCES throttle.c LIBRARIES sinew_io LABELS platform kernels)
sinew_add_test(throttle_twins SOURCES throttle_twins.c ../support/random_character.c ../support/random_calls.c)

if(TARGET sinew_cli)
  include(../support/ScriptTests.cmake)
  sinew_add_script_test(crowd_takes python3 takes.py ${CMAKE_CROSSCOMPILING_EMULATOR} $<TARGET_FILE:sinew_cli>)
  set_property(TEST crowd_takes PROPERTY ENVIRONMENT PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/cli)
endif()
