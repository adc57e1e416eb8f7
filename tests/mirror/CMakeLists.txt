sinew_add_test(mirror_exact SOURCES exact.c body.c LIBRARIES sinew_motion)
sinew_add_test(mirror_names SOURCES names.c body.c LIBRARIES sinew_motion LABELS platform)
sinew_add_test(mirror_graphs SOURCES graphs.c body.c LIBRARIES sinew_motion)

if(TARGET sinew_cli)
  include(../support/ScriptTests.cmake)
  sinew_add_script_test(mirror_takes python3 takes.py ${CMAKE_CROSSCOMPILING_EMULATOR} $<TARGET_FILE:sinew_cli>)
  set_property(TEST mirror_takes PROPERTY ENVIRONMENT
    SINEW_SHARED_DIR=${SINEW_SHARED_DIR} PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/cli)
endif()
