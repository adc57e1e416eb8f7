# The library that reads files.

# A parent project or a cross build must ask for these, as they bring in other libraries and a C++ compiler.
if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_CROSSCOMPILING)
  set(by_default ON)
else()
  set(by_default OFF)
endif()
option(SINEW_MESHOPT "Read EXT_meshopt_compression, if meshoptimizer is found" ${by_default})
option(SINEW_DRACO "Read KHR_draco_mesh_compression, if Draco and a C++ compiler are found" ${by_default})

sinew_glob(sources .)
sinew_add_library(sinew_io ${sources})
target_link_libraries(sinew_io PUBLIC sinew)

# Sets <name>_FOUND, and builds with the library if it is.
macro(sinew_use_decoder name header library)
  find_path(${name}_INCLUDE_DIR ${header})
  find_library(${name}_LIBRARY ${library})
  if(${name}_INCLUDE_DIR AND ${name}_LIBRARY)
    set(${name}_FOUND ON)
    target_compile_definitions(sinew_io PRIVATE SN_HAVE_${name})
    target_include_directories(sinew_io SYSTEM PRIVATE ${${name}_INCLUDE_DIR})
    target_link_libraries(sinew_io PRIVATE ${${name}_LIBRARY})
  else()
    message(STATUS "${library} was not found: models compressed with it will be refused")
  endif()
endmacro()

if(SINEW_MESHOPT)
  sinew_use_decoder(MESHOPT meshoptimizer.h meshoptimizer)
endif()

if(SINEW_DRACO)
  include(CheckLanguage)
  check_language(CXX)
  if(CMAKE_CXX_COMPILER)
    sinew_use_decoder(DRACO draco/compression/decode.h draco)
  endif()
endif()

if(DRACO_FOUND)
  enable_language(CXX)
  # The C++ is a library of its own objects with its runtime named, so that C programs still link as C.
  add_library(sinew_draco OBJECT gltf/draco_bridge.cpp)
  sinew_configure(sinew_draco)
  set_target_properties(sinew_draco PROPERTIES CXX_STANDARD 17)
  target_include_directories(sinew_draco PRIVATE .. ${PROJECT_SOURCE_DIR}/include)
  target_include_directories(sinew_draco SYSTEM PRIVATE ${DRACO_INCLUDE_DIR})
  # That check needs the C++ part of UBSan, which a C program does not link.
  target_compile_options(sinew_draco PRIVATE $<$<CXX_COMPILER_ID:GNU,Clang>:-fno-sanitize=vptr>)
  target_sources(sinew_io PRIVATE $<TARGET_OBJECTS:sinew_draco>)
  set(runtime ${CMAKE_CXX_IMPLICIT_LINK_LIBRARIES})
  list(FILTER runtime INCLUDE REGEX "c\\+\\+")
  target_link_libraries(sinew_io PRIVATE ${runtime})
endif()
