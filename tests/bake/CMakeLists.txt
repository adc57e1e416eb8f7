include(../support/ScriptTests.cmake)

if(TARGET sinew_cli AND NOT CMAKE_CROSSCOMPILING)
  sinew_add_script_test(bake node demos.js $<TARGET_FILE:sinew_cli>)
  sinew_add_script_test(bake_files node files.js $<TARGET_FILE:sinew_cli>)
  sinew_add_script_test(bake_public_models node public.js $<TARGET_FILE:sinew_cli> ${SINEW_SHARED_DIR}/models)
  set_tests_properties(bake_public_models PROPERTIES LABELS external)
endif()
