include(../support/ScriptTests.cmake)

sinew_add_script_test(manual_links python3 links.py)
set_tests_properties(manual_links PROPERTIES LABELS external)

if(TARGET sinew_cli AND NOT CMAKE_CROSSCOMPILING)
  sinew_add_script_test(manual_start python3 start.py $<TARGET_FILE:sinew_cli>)
  set_tests_properties(manual_start PROPERTIES LABELS external)
endif()
