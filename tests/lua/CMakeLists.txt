function(add_lua_test name program)
  add_test(NAME ${name} COMMAND ${program} ${CMAKE_CURRENT_SOURCE_DIR}/run.lua ${PROJECT_SOURCE_DIR} ${SINEW_SHARED_DIR} ${ARGN}
    WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}/examples)
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 300)
endfunction()

# The module is tested linked into a runner, which the sanitizers cover, and loaded by the real interpreter.
function(add_module_tests name version interpreter)
  add_executable(${name}_runner EXCLUDE_FROM_ALL runner.c)
  sinew_configure(${name}_runner)
  set_target_properties(${name}_runner PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  target_include_directories(${name}_runner PRIVATE ${PROJECT_SOURCE_DIR}/apps)
  target_link_libraries(${name}_runner PRIVATE sinew_${name} ${ARGN})
  add_dependencies(tests ${name}_runner sinew_${name}_module)
  add_lua_test(${name}_linked ${name}_runner module pipeline poses humanoid face mirror retarget formats game cooking debugging aiming springs feet throttle safety)

  find_program(SINEW_TOOL_${name} ${interpreter})
  if(SINEW_TOOL_${name} AND NOT CMAKE_C_FLAGS MATCHES "-fsanitize")
    add_lua_test(${name}_loaded ${SINEW_TOOL_${name}} module pipeline poses humanoid face mirror retarget formats game cooking debugging aiming springs feet throttle)
    set_tests_properties(${name}_loaded PROPERTIES ENVIRONMENT "LUA_CPATH=${PROJECT_BINARY_DIR}/lua/${version}/?.so")
  endif()
endfunction()

if(TARGET sinew_lua)
  add_module_tests(lua 5.4 lua5.4 sinew_script PkgConfig::LUA54)
  add_lua_test(lua_scripts lua_runner scripts defold_layers)
  add_lua_test(lua_defold_example lua_runner defold_example)
endif()
if(TARGET sinew_luajit)
  add_module_tests(luajit 5.1 luajit PkgConfig::LUAJIT)
endif()

find_program(SINEW_TOOL_luacheck luacheck)
if(SINEW_TOOL_luacheck)
  file(GLOB scripts RELATIVE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/examples/*.script)
  add_test(NAME lua_lint COMMAND ${SINEW_TOOL_luacheck} --quiet apps/script tests/lua ${scripts}
    WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
endif()
