# keapack_add_ids(NAME SKU name [PROJECT folder] [STATE folder] [VARS NAME=VALUE...]
#                 [SHARDS n] [STRICT])
# docs/build-systems.md describes it. The helpers below read its arg_ variables.

# Runs keapack now. Its own message is shown as it is.
function(_keapack_ask result)
  execute_process(COMMAND ${ARGN} --json OUTPUT_VARIABLE answer RESULT_VARIABLE status
    ENCODING UTF8)
  if(NOT status EQUAL 0)
    message(FATAL_ERROR "keapack failed (${status}); see above")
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
function(_keapack_add_defines target property json)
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
    set_property(TARGET ${target} APPEND PROPERTY ${property}
      "$<$<COMPILE_LANGUAGE:C,CXX,OBJC,OBJCXX>:${flag}>")
  endforeach()
endfunction()

# Gives the arguments their defaults, and sets `keapack` to the command without its state folder.
macro(_keapack_read_project_arguments)
  if(NOT DEFINED arg_SHARDS)
    set(arg_SHARDS 1)
  endif()
  if(NOT DEFINED arg_PROJECT)
    set(arg_PROJECT .)
  endif()
  get_filename_component(arg_PROJECT "${arg_PROJECT}" ABSOLUTE)
  if(DEFINED arg_STATE)
    cmake_path(ABSOLUTE_PATH arg_STATE BASE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
  endif()

  _keapack_installed(keapack bin/keapack)
  if(CMAKE_HOST_WIN32)
    string(APPEND keapack .exe)
  endif()
  list(APPEND keapack -C "${arg_PROJECT}")
  foreach(variable IN LISTS arg_VARS)
    list(APPEND keapack -D "${variable}")
  endforeach()
  if(arg_STRICT)
    list(APPEND keapack --strict)
  endif()
endmacro()

# Sets `result` to the state folder that all of the project's steps in this build folder start from.
function(_keapack_state_folder result)
  if(DEFINED arg_STATE)
    set(${result} "${arg_STATE}" PARENT_SCOPE)
    return()
  endif()
  get_property(projects GLOBAL PROPERTY _KEAPACK_PROJECTS)
  list(APPEND projects "${arg_PROJECT}")
  list(REMOVE_DUPLICATES projects)
  set_property(GLOBAL PROPERTY _KEAPACK_PROJECTS "${projects}")
  list(FIND projects "${arg_PROJECT}" index)
  set(folder "${CMAKE_BINARY_DIR}/keapack-state")
  if(index GREATER 0)
    math(EXPR number "${index} + 1")
    string(APPEND folder ${number})
  endif()
  set(${result} "${folder}" PARENT_SCOPE)
endfunction()

# Makes the library `definitions`, and the target `step` that renews its sources. That runs on
# every build, since no build tool notices a new asset.
function(_keapack_add_definitions definitions type step folder)
  _keapack_read_project_arguments()
  _keapack_state_folder(state)
  set(command ${keapack} -B "${state}")
  set(ids ids -o "${folder}/ids" --shards ${arg_SHARDS})
  _keapack_takes_change_flags(incremental)
  if(incremental)
    list(APPEND ids --incremental)
  endif()
  _keapack_ask(flags ${command} flags "${arg_SKU}" --defines)
  _keapack_ask(files ${command} ${ids})
  _keapack_json_list(headers "${files}" headers)
  _keapack_json_list(sources "${files}" sources)

  file(WRITE "${folder}/configured.txt" "${flags}${files}")
  file(GLOB scripts "${arg_PROJECT}/*.lua")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS
    "${arg_PROJECT}/keapack.lua" ${scripts} "${folder}/configured.txt")

  add_custom_target(${step}
    COMMAND "${CMAKE_COMMAND}" "-Dkeapack=${command}" "-Dids=${ids}" "-Dsku=${arg_SKU}"
            "-Dconfigured=${folder}/configured.txt"
            -P "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/ids-step.cmake"
    BYPRODUCTS ${headers} ${sources} COMMENT "Checking the asset IDs of SKU ${arg_SKU}" VERBATIM)
  set_property(TARGET ${step} PROPERTY FOLDER keapack)
  _keapack_add_own_library(${definitions} ${type} ${sources})
  _keapack_protect_definitions(${definitions})
  string(JSON stamp GET "${flags}" stamp)
  _keapack_compile_options(${definitions} PRIVATE ${stamp})
  add_dependencies(${definitions} ${step})

  # Code that was compiled for one of these settings suits every set of IDs that has the same.
  set(settings "SKU ${arg_SKU} PROJECT ${arg_PROJECT} VARS ${arg_VARS}")
  foreach(name IN ITEMS settings keapack state folder flags
      arg_SKU arg_PROJECT arg_STATE arg_SHARDS)
    set_property(TARGET ${definitions} PROPERTY _KEAPACK_${name} "${${name}}")
  endforeach()
endfunction()

# Lets `target` (PRIVATE), or what links it (INTERFACE), name the IDs of `definitions`.
function(_keapack_offer_ids target scope definitions)
  get_property(folder TARGET ${definitions} PROPERTY _KEAPACK_folder)
  get_property(flags TARGET ${definitions} PROPERTY _KEAPACK_flags)
  target_include_directories(${target} ${scope} "$<BUILD_INTERFACE:${folder}/ids>")
  string(REPLACE "PRIVATE_" "" property ${scope}_COMPILE_OPTIONS)
  _keapack_add_defines(${target} ${property} "${flags}")
  _keapack_read_id_changes(${target} ${scope} "${folder}/ids")
  _keapack_allow_stripping(${target} ${scope})
endfunction()

function(keapack_add_ids name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "STRICT" "SKU;PROJECT;STATE;SHARDS" "VARS")
  if(DEFINED arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "keapack_add_ids: unknown arguments: ${arg_UNPARSED_ARGUMENTS}")
  elseif(NOT DEFINED arg_SKU)
    message(FATAL_ERROR "keapack_add_ids: name a SKU, as in keapack_add_ids(${name} SKU master)")
  endif()
  _keapack_add_definitions(${name} STATIC ${name}_update
    "${CMAKE_CURRENT_BINARY_DIR}/${name}.keapack")
  _keapack_offer_ids(${name} INTERFACE ${name})
  _keapack_strip_unused(${name} INTERFACE)
endfunction()
