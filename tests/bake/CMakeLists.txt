include(../support/ScriptTests.cmake)

sinew_add_test(write SOURCES write.c LIBRARIES sinew_io LABELS platform)
sinew_add_test(write_curves SOURCES write_curves.c LIBRARIES sinew_io)

if(TARGET sinew_cli AND NOT CMAKE_CROSSCOMPILING)
  sinew_add_script_test(bake node demos.js $<TARGET_FILE:sinew_cli>)
  sinew_add_script_test(bake_files node files.js $<TARGET_FILE:sinew_cli>)
  sinew_add_script_test(bake_jumps node jumps.js $<TARGET_FILE:sinew_cli>)
  sinew_add_script_test(convert node convert.js $<TARGET_FILE:sinew_cli>)
  sinew_add_script_test(bake_public_models node public.js $<TARGET_FILE:sinew_cli> ${SINEW_SHARED_DIR})
  set_tests_properties(bake_public_models PROPERTIES LABELS external)
endif()
