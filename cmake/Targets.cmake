# Settings that every target of the project has. All are private, so a parent project gets none of them.

function(sinew_configure target)
  set_target_properties(${target} PROPERTIES
    C_STANDARD 11 C_STANDARD_REQUIRED ON C_EXTENSIONS OFF
    C_VISIBILITY_PRESET hidden CXX_VISIBILITY_PRESET hidden POSITION_INDEPENDENT_CODE ON)
  if(MSVC)
    target_compile_options(${target} PRIVATE /W3 /utf-8 /fp:precise)
    target_compile_definitions(${target} PRIVATE _CRT_SECURE_NO_WARNINGS)
  else()
    # A parent project's fast maths would remove the checks for NaN. Without contraction, clocks and weights round the
    # same way on every processor.
    target_compile_options(${target} PRIVATE -fno-fast-math -ffp-contract=off -fno-math-errno
      -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wvla -Wformat=2 -Wundef
      $<$<COMPILE_LANGUAGE:C>:-Wstrict-prototypes -Wmissing-prototypes>
      $<$<BOOL:${SINEW_STRICT}>:-Werror>)
    # Newer ones apply a rule of C++ to C, where an enum's constants are plain integers.
    if(CMAKE_C_COMPILER_ID MATCHES Clang AND CMAKE_C_COMPILER_VERSION VERSION_GREATER_EQUAL 15)
      target_compile_options(${target} PRIVATE $<$<COMPILE_LANGUAGE:C>:-Wno-enum-float-conversion>)
    endif()
    if(UNIX)
      target_link_libraries(${target} PRIVATE m)
    endif()
  endif()
endfunction()

# One of the installed libraries: sinew, sinew_motion, sinew_io or sinew_gl.
function(sinew_add_library name)
  add_library(${name} ${ARGN})
  string(REGEX REPLACE "^sinew_" "" short_name ${name})
  add_library(sinew::${short_name} ALIAS ${name})
  sinew_configure(${name})
  set_target_properties(${name} PROPERTIES
    EXPORT_NAME ${short_name} VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
  target_include_directories(${name}
    PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:include>
    PRIVATE ${PROJECT_SOURCE_DIR}/src)
  if(BUILD_SHARED_LIBS)
    # Only Windows needs a macro. Elsewhere a compiler cache can give a shared build the objects of a static one.
    set_target_properties(${name} PROPERTIES DEFINE_SYMBOL "")
    target_compile_definitions(${name} PRIVATE $<$<BOOL:${WIN32}>:SINEW_EXPORTS>)
    if(NOT name STREQUAL "sinew")
      # The core hides its helpers, so each shared library has its own copy.
      target_sources(${name} PRIVATE $<TARGET_OBJECTS:sinew_base>)
    endif()
  endif()
endfunction()

# Every C file under the given folders.
function(sinew_glob result)
  list(TRANSFORM ARGN APPEND "/*.c")
  file(GLOB_RECURSE files CONFIGURE_DEPENDS ${ARGN})
  set(${result} ${files} PARENT_SCOPE)
endfunction()
