if(TARGET sinew_cli AND NOT CMAKE_CROSSCOMPILING)
  include(../support/ScriptTests.cmake)
  sinew_add_script_test(behaviour_random_takes python3 random_takes.py $<TARGET_FILE:sinew_cli>)
endif()
