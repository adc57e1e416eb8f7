sinew_add_test(retarget_copies SOURCES copies.c puppet.c LIBRARIES sinew_motion)
sinew_add_test(retarget_feet SOURCES feet.c puppet.c LIBRARIES sinew_motion)
sinew_add_test(retarget_options SOURCES options.c puppet.c LIBRARIES sinew_motion)

if(TARGET sinew_cli)
  include(../support/ScriptTests.cmake)
  sinew_add_script_test(retarget_takes python3 takes.py ${CMAKE_CROSSCOMPILING_EMULATOR} $<TARGET_FILE:sinew_cli>)
  set_property(TEST retarget_takes PROPERTY ENVIRONMENT
    SINEW_SHARED_DIR=${SINEW_SHARED_DIR} PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/cli)
endif()
