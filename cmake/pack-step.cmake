# Run on every build: packs, and checks that the runtime which was linked can read the pack.
cmake_minimum_required(VERSION 3.20)

# The programs and configurations of one build folder cook each asset once.
if(DEFINED cache AND "$ENV{KEAPACK_CACHE}" STREQUAL "")
  set(ENV{KEAPACK_CACHE} "${cache}")
endif()

# Two packs in one file would leave one of the programs with the other's assets.
file(READ "${facts}/programs" others)
list(REMOVE_ITEM others "${program}")
foreach(other IN LISTS others)
  file(READ "${facts}/${other}.output" theirs)
  cmake_path(NORMAL_PATH theirs)
  cmake_path(NORMAL_PATH pack OUTPUT_VARIABLE ours)
  if(ours STREQUAL theirs)
    message(FATAL_ERROR "'${program}' and '${other}' would both write the pack ${ours}. Give each "
      "its own OUTPUT, or name one after the other's MODULES so that they share a pack.")
  endif()
endforeach()

# A DLL, or a library linked without a run path, is otherwise taken for the system's, and its IDs
# would be missed.
file(READ "${facts}/library-folders" folders)
set(ENV{KEAPACK_LIBRARY_PATH} "${folders};$ENV{KEAPACK_LIBRARY_PATH}")

# This note leads commands without -B to the state. It comes first, since they also explain a
# pack that failed.
function(leave_note)
  cmake_path(IS_PREFIX project "${state}" is_inside)
  if(is_inside)
    file(RELATIVE_PATH state "${project}" "${state}")
  endif()
  set(note "${project}/build/.packed/${sku}")
  if(EXISTS "${note}")
    file(READ "${note}" before)
  endif()
  if(NOT "${before}" STREQUAL "${state}")
    # The project may be read-only, and only these commands can fail without ending the script.
    string(RANDOM suffix)
    set(draft "${CMAKE_CURRENT_BINARY_DIR}/keapack-note-${suffix}")
    file(WRITE "${draft}" "${state}")
    execute_process(COMMAND "${CMAKE_COMMAND}" -E copy "${draft}" "${note}" ERROR_QUIET)
    file(REMOVE "${draft}")
  endif()
endfunction()
if(DEFINED project)
  leave_note()
endif()

execute_process(COMMAND ${keapack} -B "${state}" pack "${sku}" -o "${pack}" ${modules}
  RESULT_VARIABLE status)
if(NOT status EQUAL 0)
  message(FATAL_ERROR "keapack could not pack SKU '${sku}' (${status}); see above. "
    "Where it asks for --exe, name that target after MODULES.")
endif()

file(READ "${pack}" features OFFSET 16 LIMIT 1 HEX) # KEA_HEADER_FEATURES
math(EXPR zlib "0x${features} & 1")
math(EXPR zstd "0x${features} & 2")
if(zstd AND compression MATCHES "none|zlib")
  message(FATAL_ERROR "The game cannot read its pack. Give ${caller} COMPRESSION zstd.")
elseif(zlib AND compression STREQUAL "none")
  message(FATAL_ERROR "The game cannot read its pack. Give ${caller} COMPRESSION zlib.")
endif()
