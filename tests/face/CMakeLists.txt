include(../support/ScriptTests.cmake)

sinew_add_test(face SOURCES face.c ../features/kit.c LIBRARIES sinew_io)
sinew_add_test(face_random
  SOURCES random.c ../support/random_character.c ../support/random_calls.c ../support/random_face.c)

if(TARGET sinew_cli AND NOT CMAKE_CROSSCOMPILING)
  sinew_add_script_test(face_takes node takes.js $<TARGET_FILE:sinew_cli>)
  sinew_add_script_test(face_three_vrm node three_vrm.js $<TARGET_FILE:sinew_cli> ${SINEW_SHARED_DIR})
endif()
