sinew_glob(sources .)
sinew_add_test(features SOURCES ${sources} LABELS kernels)

if(TARGET example_patrol)
  include(../support/ScriptTests.cmake)
  add_dependencies(tests example_patrol)
  sinew_add_script_test(example_patrol python3 patrol.py ${CMAKE_CROSSCOMPILING_EMULATOR} $<TARGET_FILE:example_patrol>)
endif()

if(TARGET sinew_cli)
  include(../support/ScriptTests.cmake)
  file(GLOB takes CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/examples/features/*.take.json)
  foreach(take ${takes})
    get_filename_component(name ${take} NAME_WE)
    sinew_add_script_test(feature_take_${name} python3 takes.py ${CMAKE_CROSSCOMPILING_EMULATOR} $<TARGET_FILE:sinew_cli>)
    set_property(TEST feature_take_${name} PROPERTY ENVIRONMENT
      SINEW_FEATURE=${name} PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/cli)
  endforeach()
endif()
