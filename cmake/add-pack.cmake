# keapack_add_pack(TARGET SKU name [PROJECT folder] [OUTPUT file] [STATE folder]
#                  [MODULES target...] [VARS NAME=VALUE...] [COMPRESSION zlib|zstd|none]
#                  [SHARDS n] [STRICT])
# docs/build-systems.md describes it. The helpers below read its arg_ variables.

# Runs keapack now. Its own message is shown as it is.
function(_keapack_ask result)
  execute_process(COMMAND ${ARGN} --json OUTPUT_VARIABLE answer RESULT_VARIABLE status)
  if(NOT status EQUAL 0)
    message(FATAL_ERROR "keapack_add_pack: keapack failed (${status}); see above")
  endif()
  set(${result} "${answer}" PARENT_SCOPE)
endfunction()

function(_keapack_json_list result json key)
  set(items "")
  string(JSON count LENGTH "${json}" ${key})
  foreach(number RANGE 1 ${count})
    math(EXPR index "${number} - 1")
    string(JSON item GET "${json}" ${key} ${index})
    list(APPEND items "${item}")
  endforeach()
  set(${result} "${items}" PARENT_SCOPE)
endfunction()

# As options, since CMake drops some definitions; and never in a list, which would split them.
function(_keapack_add_defines target json)
  string(JSON count LENGTH "${json}" defines)
  if(count EQUAL 0)
    return()
  endif()
  foreach(number RANGE 1 ${count})
    math(EXPR index "${number} - 1")
    string(JSON flag GET "${json}" defines ${index})
    string(REPLACE ">" "$<ANGLE-R>" flag "${flag}")
    string(REGEX REPLACE "\\$<([^A]|A[^N]|$)" "$<1:$><\\1" flag "${flag}")
    string(REPLACE ";" "\\$<SEMICOLON>" flag "${flag}")
    set_property(TARGET ${target} APPEND PROPERTY COMPILE_OPTIONS
      "$<$<COMPILE_LANGUAGE:C,CXX,OBJC,OBJCXX>:${flag}>")
  endforeach()
endfunction()

# The target <name>_ids runs on every build, since no build tool notices a new asset.
function(_keapack_add_ids name keapack folder flags)
  set(ids ids -o "${folder}/ids" --shards ${arg_SHARDS})
  _keapack_ask(files ${keapack} ${ids})
  _keapack_json_list(headers "${files}" headers)
  _keapack_json_list(sources "${files}" sources)

  file(WRITE "${folder}/configured.txt" "${flags}${files}")
  file(GLOB scripts "${arg_PROJECT}/*.lua")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS
    "${arg_PROJECT}/keapack.lua" ${scripts} "${folder}/configured.txt")

  add_custom_target(${name}_ids
    COMMAND "${CMAKE_COMMAND}" "-Dkeapack=${keapack}" "-Dids=${ids}" "-Dsku=${arg_SKU}"
            "-Dconfigured=${folder}/configured.txt"
            -P "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/ids-step.cmake"
    BYPRODUCTS ${headers} ${sources} COMMENT "Checking the asset IDs of ${name}" VERBATIM)
  _keapack_add_objects(${name}_id_objects ${sources})
  _keapack_protect_definitions(${name}_id_objects)
  string(JSON stamp GET "${flags}" stamp)
  _keapack_compile_options(${name}_id_objects ${stamp})
  add_dependencies(${name}_id_objects ${name}_ids)
endfunction()

# Sets `libraries` to what the runtime needs at the link.
function(_keapack_add_runtime name runtime libraries)
  set(target ${name}_kea_objects)
  _keapack_add_objects(${target} "${runtime}/kea.c")
  set(needed "")
  if(arg_COMPRESSION STREQUAL "zstd")
    find_path(KEAPACK_ZSTD_INCLUDE_DIR zstd.h REQUIRED)
    find_library(KEAPACK_ZSTD_LIBRARY NAMES zstd zstd_static REQUIRED)
    target_include_directories(${target} SYSTEM PRIVATE "${KEAPACK_ZSTD_INCLUDE_DIR}")
    target_compile_definitions(${target} PRIVATE KEA_WITH_ZSTD)
    list(APPEND needed "${KEAPACK_ZSTD_LIBRARY}")
  endif()
  if(arg_COMPRESSION STREQUAL "none")
    target_compile_definitions(${target} PRIVATE KEA_NO_ZLIB)
  else()
    if(NOT TARGET ZLIB::ZLIB)
      find_package(ZLIB REQUIRED)
    endif()
    target_link_libraries(${target} PRIVATE ZLIB::ZLIB)
    # This form lets a module in another directory see the imported target.
    add_library(${name}_zlib INTERFACE)
    target_link_libraries(${name}_zlib INTERFACE ZLIB::ZLIB)
    list(APPEND needed ${name}_zlib)
  endif()
  set(${libraries} "${needed}" PARENT_SCOPE)
endfunction()

function(_keapack_claim target name)
  if(NOT TARGET ${target})
    message(FATAL_ERROR "keapack_add_pack: '${target}' is not a target; create it first")
  endif()
  get_target_property(owner ${target} KEAPACK_OWNER)
  if(owner)
    message(FATAL_ERROR "keapack_add_pack: '${target}' is already part of the pack of '${owner}'. "
      "A target is compiled for one SKU, so give each SKU targets of its own.")
  endif()
  set_property(TARGET ${target} PROPERTY KEAPACK_OWNER ${name})
endfunction()

function(keapack_add_pack name)
  cmake_parse_arguments(PARSE_ARGV 1 arg
    "STRICT" "SKU;PROJECT;OUTPUT;STATE;COMPRESSION;SHARDS" "MODULES;VARS")
  if(DEFINED arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "keapack_add_pack: unknown arguments: ${arg_UNPARSED_ARGUMENTS}")
  elseif(NOT DEFINED arg_SKU)
    message(FATAL_ERROR "keapack_add_pack: name a SKU, as in keapack_add_pack(${name} SKU master)")
  elseif(NOT "${arg_COMPRESSION}" MATCHES "^(zlib|zstd|none)?$")
    message(FATAL_ERROR "keapack_add_pack: COMPRESSION is zlib, zstd or none")
  endif()
  foreach(target IN LISTS name arg_MODULES)
    _keapack_claim(${target} ${name})
  endforeach()
  if(NOT DEFINED arg_SHARDS)
    set(arg_SHARDS 1)
  endif()
  if(NOT DEFINED arg_COMPRESSION)
    set(arg_COMPRESSION zlib)
  endif()
  if(NOT DEFINED arg_PROJECT)
    set(arg_PROJECT .)
  endif()
  get_filename_component(arg_PROJECT "${arg_PROJECT}" ABSOLUTE)
  if(DEFINED arg_OUTPUT)
    if(NOT arg_OUTPUT MATCHES "^\\$<")
      cmake_path(ABSOLUTE_PATH arg_OUTPUT BASE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
    endif()
  else()
    set(arg_OUTPUT "$<TARGET_FILE_DIR:${name}>/$<TARGET_FILE_BASE_NAME:${name}>.kea")
  endif()

  get_filename_component(prefix "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/../../.." REALPATH)
  set(runtime "${prefix}/share/keapack")
  set(folder "${CMAKE_CURRENT_BINARY_DIR}/${name}.keapack")
  set(keapack "${prefix}/bin/keapack" -C "${arg_PROJECT}")
  if(DEFINED arg_STATE)
    cmake_path(ABSOLUTE_PATH arg_STATE BASE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
    list(APPEND keapack -B "${arg_STATE}")
  endif()
  foreach(variable IN LISTS arg_VARS)
    list(APPEND keapack -D "${variable}")
  endforeach()
  if(arg_STRICT)
    list(APPEND keapack --strict)
  endif()

  _keapack_ask(flags ${keapack} flags "${arg_SKU}" --defines)
  _keapack_add_ids(${name} "${keapack}" "${folder}" "${flags}")
  _keapack_add_runtime(${name} "${runtime}" libraries)

  set(pack pack "${arg_SKU}" -o "${arg_OUTPUT}")
  foreach(target IN LISTS name arg_MODULES)
    add_dependencies(${target} ${name}_ids)
    target_include_directories(${target} PRIVATE "${folder}/ids" "${runtime}")
    _keapack_add_defines(${target} "${flags}")
    _keapack_split_sections(${target})
    _keapack_keep_relocations(${target})
    get_target_property(type ${target} TYPE)
    if(type MATCHES "^(EXECUTABLE|SHARED_LIBRARY|MODULE_LIBRARY)$")
      # Objects, so that the order of the game's libraries does not matter.
      target_sources(${target} PRIVATE
        $<TARGET_OBJECTS:${name}_id_objects> $<TARGET_OBJECTS:${name}_kea_objects>)
      # target_link_libraries would clash with a game that calls it without PRIVATE.
      set_property(TARGET ${target} APPEND PROPERTY LINK_LIBRARIES ${libraries})
      _keapack_strip_unused(${target})
      list(APPEND pack --exe "$<TARGET_FILE:${target}>")
    elseif(target STREQUAL name)
      message(FATAL_ERROR "keapack_add_pack: '${name}' is never linked, so nothing is stripped "
        "from it. Name the program first, and this library after MODULES.")
    endif()
  endforeach()

  add_custom_target(${name}_pack ALL
    COMMAND ${keapack} ${pack}
    COMMAND "${CMAKE_COMMAND}" "-Dpack=${arg_OUTPUT}" "-Dcompression=${arg_COMPRESSION}"
            -P "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/check-codec.cmake"
    COMMENT "Packing the assets of ${name}" VERBATIM)
  add_dependencies(${name}_pack ${name} ${arg_MODULES})
  set_target_properties(${name}_ids ${name}_pack PROPERTIES FOLDER keapack)
  set_property(TARGET ${name} PROPERTY KEAPACK_PACK "${arg_OUTPUT}")
endfunction()
