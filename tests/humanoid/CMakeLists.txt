foreach(topic finder roles)
  sinew_add_test(humanoid_${topic} SOURCES ${topic}.c figure.c LIBRARIES sinew_io)
  target_include_directories(test_humanoid_${topic} PRIVATE .. ${PROJECT_SOURCE_DIR}/src)
endforeach()

if(TARGET sinew_cli)
  include(../support/ScriptTests.cmake)
  sinew_add_script_test(humanoid_maps python3 maps.py ${CMAKE_CROSSCOMPILING_EMULATOR} $<TARGET_FILE:sinew_cli>)
  set_property(TEST humanoid_maps PROPERTY ENVIRONMENT
    SINEW_SHARED_DIR=${SINEW_SHARED_DIR} PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/cli)
endif()
