# deb.sh, fetch.sh and universal.sh each need a build of their own, so only .ci/package runs them.

include(../support/ScriptTests.cmake)

if(TARGET sinew_cli AND NOT CMAKE_CROSSCOMPILING)
  sinew_add_script_test(installed bash installed.sh ${PROJECT_BINARY_DIR})
  set_tests_properties(installed PROPERTIES LABELS external)
endif()

sinew_add_script_test(install_script bash install_script.sh)
set_tests_properties(install_script PROPERTIES LABELS external)
