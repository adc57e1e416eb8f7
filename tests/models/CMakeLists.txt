include(../support/ScriptTests.cmake)

sinew_add_script_test(models_generated bash generated.sh ${CMAKE_CURRENT_BINARY_DIR}/generated)
sinew_add_script_test(models_valid node valid.js)
set_tests_properties(models_generated models_valid PROPERTIES LABELS external)

if(TARGET sinew_cli AND NOT CMAKE_CROSSCOMPILING)
  sinew_add_script_test(models_motion node motion.js $<TARGET_FILE:sinew_cli>)
endif()
