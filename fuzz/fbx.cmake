find_program(SINEW_TOOL_python3 python3 REQUIRED)
add_custom_target(fbx_seeds
  COMMAND ${SINEW_TOOL_python3} ${PROJECT_SOURCE_DIR}/tests/fbx/maker.py ${PROJECT_BINARY_DIR}/seeds/fbx --seeds)
add_dependencies(fbx_fuzzer fbx_seeds)
