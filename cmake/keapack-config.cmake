# What find_package(keapack) loads. Every path starts from this file, so an install can be moved.
if(CMAKE_VERSION VERSION_LESS 3.20)
  set(keapack_FOUND FALSE)
  set(keapack_NOT_FOUND_MESSAGE "keapack needs CMake 3.20 or later")
  return()
endif()

# The IDs and the runtime are C, even in a C++ game.
if(NOT CMAKE_C_COMPILER_LOADED)
  enable_language(C)
endif()

option(KEAPACK_EXPLAIN "Keep what `keapack why` needs to trace an asset through the code" OFF)

cmake_policy(PUSH)
cmake_policy(VERSION 3.20...3.25)

# Sets `result` to where the install has `path`.
function(_keapack_installed result path)
  get_filename_component(prefix "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/../../.." REALPATH)
  set(${result} "${prefix}/${path}" PARENT_SCOPE)
endfunction()

include("${CMAKE_CURRENT_LIST_DIR}/toolchain.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/add-ids.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/add-runtime.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/probe.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/linked-targets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/whole-build.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/add-pack.cmake")
cmake_policy(POP)
