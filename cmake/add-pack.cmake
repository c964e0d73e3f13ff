# keapack_add_pack(TARGET IDS ids [OUTPUT file] [MODULES target...] [STRICT])
# keapack_add_pack(TARGET SKU name [PROJECT folder] [OUTPUT file] [STATE folder]
#                  [MODULES target...] [VARS NAME=VALUE...] [COMPRESSION zlib|zstd|none]
#                  [SHARDS n] [STRICT])
# docs/build-systems.md describes it. The helpers below read its arg_ variables.

function(_keapack_check_pack_arguments name)
  if(DEFINED arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "keapack_add_pack: unknown arguments: ${arg_UNPARSED_ARGUMENTS}")
  elseif(NOT DEFINED arg_SKU AND NOT DEFINED arg_IDS)
    message(FATAL_ERROR "keapack_add_pack: name a SKU, as in keapack_add_pack(${name} SKU master), "
      "or give IDS a target of keapack_add_ids")
  elseif(TARGET ${name}_pack)
    message(FATAL_ERROR "keapack_add_pack: '${name}' is already part of a pack, '${name}_pack'. "
      "A target is compiled for one SKU, so give each SKU targets of its own.")
  endif()
  set(seen "")
  foreach(target IN LISTS name arg_MODULES)
    if(NOT TARGET ${target})
      message(FATAL_ERROR "keapack_add_pack: '${target}' is not a target; create it first")
    elseif(target IN_LIST seen)
      message(FATAL_ERROR "keapack_add_pack: '${target}' is already part of the pack of '${name}'")
    endif()
    list(APPEND seen ${target})
  endforeach()
  _keapack_is_linked(is_linked ${name})
  if(NOT is_linked)
    message(FATAL_ERROR "keapack_add_pack: '${name}' is never linked, so nothing is stripped "
      "from it. Name the program first, and this library after MODULES.")
  endif()
endfunction()

# Sets `result` to the target that IDS names.
function(_keapack_find_ids result)
  foreach(word IN ITEMS SKU PROJECT STATE VARS SHARDS COMPRESSION)
    if(DEFINED arg_${word})
      string(REGEX REPLACE "^[^C].*" keapack_add_ids owner ${word})
      string(REPLACE COMPRESSION keapack_add_runtime owner ${owner})
      message(FATAL_ERROR "keapack_add_pack: with IDS, give ${word} to ${owner}")
    endif()
  endforeach()
  if(TARGET ${arg_IDS})
    _keapack_resolve_alias(ids ${arg_IDS})
    get_property(settings TARGET ${ids} PROPERTY _KEAPACK_settings)
  endif()
  if(NOT TARGET ${arg_IDS} OR NOT settings)
    message(FATAL_ERROR "keapack_add_pack: '${arg_IDS}' is not a target of keapack_add_ids")
  endif()
  set(${result} ${ids} PARENT_SCOPE)
endfunction()

# Makes IDs and a runtime for this pack, and gives them to each target that has none yet.
function(_keapack_supply_targets name)
  set(ids ${name}_id_objects)
  set(kea ${name}_kea_objects)
  _keapack_add_runtime(keapack_add_pack ${kea} OBJECT libraries)
  _keapack_add_definitions(${ids} OBJECT ${name}_ids "${CMAKE_CURRENT_BINARY_DIR}/${name}.keapack")
  # This form lets a module in another directory see an imported target.
  add_library(${name}_codecs INTERFACE)
  target_link_libraries(${name}_codecs INTERFACE ${libraries})
  _keapack_installed(runtime share/keapack)

  foreach(target IN LISTS name arg_MODULES)
    get_property(supplied TARGET ${target} PROPERTY _KEAPACK_supplied)
    if(supplied)
      continue() # by another pack, whose settings _keapack_check_targets compares
    endif()
    set_property(TARGET ${target} PROPERTY _KEAPACK_supplied ${ids})
    add_dependencies(${target} ${name}_ids)
    _keapack_offer_ids(${target} PRIVATE ${ids})
    target_include_directories(${target} PRIVATE "${runtime}")
    _keapack_is_linked(is_linked ${target})
    if(is_linked)
      # Objects, so that the order of the game's libraries does not matter.
      target_sources(${target} PRIVATE $<TARGET_OBJECTS:${ids}> $<TARGET_OBJECTS:${kea}>)
      set_property(TARGET ${target} APPEND PROPERTY _KEAPACK_supplied ${kea})
      # target_link_libraries would clash with a game that calls it without PRIVATE.
      if(libraries)
        set_property(TARGET ${target} APPEND PROPERTY LINK_LIBRARIES ${name}_codecs)
      endif()
    endif()
  endforeach()
endfunction()

# Sets `result` to the options of pack-step.cmake that say where this pack's state goes. A state
# folder holds one pack of each SKU, so another program of that SKU gets a folder of its own.
function(_keapack_place_state result name ids)
  foreach(property IN ITEMS state arg_STATE arg_SKU arg_PROJECT)
    get_property(${property} TARGET ${ids} PROPERTY _KEAPACK_${property})
  endforeach()
  if(NOT "${arg_STATE}" STREQUAL "")
    set(${result} "-Dstate=${state}" PARENT_SCOPE)
    return()
  endif()
  set(options "-Dcache=${state}/.cache")
  get_property(is_taken GLOBAL PROPERTY "_KEAPACK_PACKED ${state} ${arg_SKU}")
  set_property(GLOBAL PROPERTY "_KEAPACK_PACKED ${state} ${arg_SKU}" TRUE)
  if(is_taken)
    string(APPEND state -${name})
  else()
    list(APPEND options "-Dproject=${arg_PROJECT}")
  endif()
  get_property(has_configurations GLOBAL PROPERTY GENERATOR_IS_MULTI_CONFIG)
  if(has_configurations)
    string(APPEND state -$<CONFIG>)
  endif()
  set(${result} ${options} "-Dstate=${state}" PARENT_SCOPE)
endfunction()

function(keapack_add_pack name)
  cmake_parse_arguments(PARSE_ARGV 1 arg
    "STRICT" "IDS;SKU;PROJECT;OUTPUT;STATE;COMPRESSION;SHARDS" "MODULES;VARS")
  _keapack_check_pack_arguments(${name})
  if(DEFINED arg_IDS)
    _keapack_find_ids(ids)
  else()
    _keapack_supply_targets(${name})
    set(ids ${name}_id_objects)
  endif()
  if(NOT DEFINED arg_OUTPUT)
    set(arg_OUTPUT "$<TARGET_FILE_DIR:${name}>/$<TARGET_FILE_BASE_NAME:${name}>.kea")
  elseif(NOT arg_OUTPUT MATCHES "^\\$<")
    cmake_path(ABSOLUTE_PATH arg_OUTPUT BASE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
  endif()

  get_property(keapack TARGET ${ids} PROPERTY _KEAPACK_keapack)
  get_property(sku TARGET ${ids} PROPERTY _KEAPACK_arg_SKU)
  if(arg_STRICT AND NOT "--strict" IN_LIST keapack)
    list(APPEND keapack --strict)
  endif()
  set(modules "")
  foreach(target IN LISTS name arg_MODULES)
    # A target that only calls a library with IDs has dead code too.
    _keapack_allow_stripping(${target} PRIVATE)
    _keapack_keep_relocations(${target})
    _keapack_is_linked(is_linked ${target})
    if(is_linked)
      _keapack_strip_unused(${target} PRIVATE)
      _keapack_linked_file(file ${target})
      list(APPEND modules --exe "${file}")
    endif()
  endforeach()

  _keapack_place_state(state ${name} ${ids})
  _keapack_register_pack(${name} "${arg_OUTPUT}" ${arg_MODULES})
  _keapack_facts_folder(facts)
  add_custom_target(${name}_pack ALL
    COMMAND "${CMAKE_COMMAND}" "-Dkeapack=${keapack}" "-Dsku=${sku}" "-Dmodules=${modules}"
            "-Dpack=${arg_OUTPUT}" ${state} "-Dprogram=${name}" "-Dfacts=${facts}"
            "-Dcompression=$<TARGET_PROPERTY:${name}_pack,_KEAPACK_weakest_compression>"
            "-Dcaller=$<TARGET_PROPERTY:${name}_pack,_KEAPACK_weakest_caller>"
            -P "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/pack-step.cmake"
    COMMENT "Packing the assets of ${name}" VERBATIM)
  add_dependencies(${name}_pack ${name} ${arg_MODULES})
  set_property(TARGET ${name}_pack PROPERTY FOLDER keapack)
  set_property(TARGET ${name} PROPERTY KEAPACK_PACK "${arg_OUTPUT}")

  # The game may still add sources and libraries, so this waits for the end of the configuration.
  cmake_language(EVAL CODE "cmake_language(DEFER DIRECTORY [==[${CMAKE_SOURCE_DIR}]==]
    CALL _keapack_check_targets ${ids} ${name} ${arg_MODULES})")
endfunction()
