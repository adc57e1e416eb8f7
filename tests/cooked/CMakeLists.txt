sinew_add_test(cooked_round_trip SOURCES round_trip.c fixture.c LIBRARIES sinew_io sinew_motion LABELS platform)
sinew_add_test(cooked_safety SOURCES safety.c fixture.c LIBRARIES sinew_io sinew_motion)

include(../support/ScriptTests.cmake)
sinew_add_script_test(cooked_fields python3 fields.py)
if(TARGET sinew_cli)
  sinew_add_script_test(cooked_stored python3 stored.py ${CMAKE_CROSSCOMPILING_EMULATOR} $<TARGET_FILE:sinew_cli>)
endif()
