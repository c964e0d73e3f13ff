# The flags that each family of compilers and linkers needs.
# A `scope` is PRIVATE for the target itself, or INTERFACE for whatever links it.

function(_keapack_compile_options target scope)
  foreach(flag IN LISTS ARGN)
    target_compile_options(${target} ${scope} "$<$<COMPILE_LANGUAGE:C,CXX,OBJC,OBJCXX>:${flag}>")
  endforeach()
endfunction()

# Gives each function and variable a section of its own, which the linker can then drop.
function(_keapack_split_sections target scope)
  if(MSVC)
    _keapack_compile_options(${target} ${scope} /Gy /Gw)
  else()
    _keapack_compile_options(${target} ${scope} -ffunction-sections -fdata-sections)
  endif()
endfunction()

# MinGW's ld keeps every function that has an unwind table, and exceptions need those tables. So
# there it is link-time optimisation that removes dead functions, unless the game turns that off.
function(_keapack_lto_flag result)
  set(${result} "" PARENT_SCOPE)
  if(MINGW AND CMAKE_C_COMPILER_ID STREQUAL "GNU"
      AND NOT "${CMAKE_C_FLAGS} ${CMAKE_CXX_FLAGS}" MATCHES "-fno-lto")
    set(wish "$<TARGET_PROPERTY:INTERPROCEDURAL_OPTIMIZATION>")
    set(${result} "$<$<OR:$<STREQUAL:${wish},>,$<BOOL:${wish}>>:-flto=auto>" PARENT_SCOPE)
  endif()
endfunction()

# Compiles the game's code so that the link can drop what is dead.
function(_keapack_allow_stripping target scope)
  _keapack_split_sections(${target} ${scope})
  _keapack_lto_flag(lto)
  if(lto)
    # Fat objects also suit an archiver or a link that knows nothing of LTO.
    _keapack_compile_options(${target} ${scope} ${lto} -ffat-lto-objects)
  endif()
endfunction()

# Whether the compilers understand assets.rsp, which `keapack ids --incremental` writes.
function(_keapack_takes_change_flags result)
  if(NOT MSVC AND CMAKE_C_COMPILER_ID MATCHES "GNU|Clang|IntelLLVM")
    set(${result} TRUE PARENT_SCOPE)
  else()
    set(${result} FALSE PARENT_SCOPE)
  endif()
endfunction()

# Declares the IDs that are newer than the target's precompiled header.
function(_keapack_read_id_changes target scope folder)
  _keapack_takes_change_flags(incremental)
  if(incremental)
    _keapack_compile_options(${target} ${scope} "$<BUILD_INTERFACE:@${folder}/assets.rsp>")
  endif()
endfunction()

function(_keapack_strip_unused target scope)
  if(MSVC OR CMAKE_C_SIMULATE_ID STREQUAL "MSVC")
    target_link_options(${target} ${scope} LINKER:/OPT:REF LINKER:/INCREMENTAL:NO)
  elseif(APPLE)
    target_link_options(${target} ${scope} LINKER:-dead_strip)
  else()
    # With LTO, the link is where the code is compiled.
    _keapack_lto_flag(lto)
    target_link_options(${target} ${scope}
      -ffunction-sections -fdata-sections ${lto} LINKER:--gc-sections)
  endif()
endfunction()

# Sets `result` to the linker that the flags so far choose for `target`, in lower case, or to "".
function(_keapack_chosen_linker result target)
  get_target_property(options ${target} LINK_OPTIONS)
  get_target_property(linker_type ${target} LINKER_TYPE)
  get_target_property(type ${target} TYPE)
  string(REGEX REPLACE "CUTABLE|_LIBRARY" "" type "${type}") # EXE, SHARED or MODULE
  string(TOUPPER "${CMAKE_BUILD_TYPE}" config)
  string(TOLOWER "${CMAKE_C_FLAGS} ${CMAKE_CXX_FLAGS} ${CMAKE_${type}_LINKER_FLAGS} \
${CMAKE_${type}_LINKER_FLAGS_${config}} ${options} -fuse-ld=${linker_type}" flags)
  string(REGEX MATCH ".*-fuse-ld=(bfd|gold|lld|mold)" found "${flags}")
  set(${result} "${CMAKE_MATCH_1}" PARENT_SCOPE)
endfunction()

function(_keapack_keep_relocations target)
  if(NOT KEAPACK_EXPLAIN OR NOT CMAKE_EXECUTABLE_FORMAT STREQUAL "ELF")
    return()
  endif()
  _keapack_chosen_linker(linker ${target})
  if(linker MATCHES "gold|mold")
    message(WARNING "KEAPACK_EXPLAIN does nothing for '${target}', because ${linker} can crash on "
      "--emit-relocs. Link with GNU ld or lld.")
  else()
    _keapack_compile_options(${target} PRIVATE -g)
    target_link_options(${target} PRIVATE -g LINKER:--emit-relocs)
  endif()
endfunction()

# keapack's own sources: fit for any module, and free of the game's dialect and warnings.
function(_keapack_add_own_library target type)
  add_library(${target} ${type} EXCLUDE_FROM_ALL ${ARGN})
  set_target_properties(${target} PROPERTIES
    C_STANDARD 11 C_EXTENSIONS ON C_VISIBILITY_PRESET hidden POSITION_INDEPENDENT_CODE ON
    UNITY_BUILD OFF C_CLANG_TIDY "" FOLDER keapack)
  _keapack_split_sections(${target} PRIVATE)
  _keapack_compile_options(${target} PRIVATE -w)
endfunction()

# LTO could fold an ID away, and debug information would put every asset's name in the program.
function(_keapack_protect_definitions target)
  set_property(TARGET ${target} PROPERTY INTERPROCEDURAL_OPTIMIZATION OFF)
  foreach(config IN LISTS CMAKE_CONFIGURATION_TYPES CMAKE_BUILD_TYPE)
    string(TOUPPER "${config}" config)
    set_property(TARGET ${target} PROPERTY INTERPROCEDURAL_OPTIMIZATION_${config} OFF)
  endforeach()
  # A source's flags come last, and are never dropped as duplicates.
  if(CMAKE_C_COMPILER_ID STREQUAL "MSVC")
    set(flags /GL-)
  elseif(MSVC)
    set(flags -fno-lto)
  elseif(MINGW)
    # Unwind tables would keep the canary's function. The probe shows how the game's own fare.
    set(flags -fno-lto -g0 -fno-asynchronous-unwind-tables)
  else()
    set(flags -fno-lto -g0)
  endif()
  get_target_property(sources ${target} SOURCES)
  set_source_files_properties(${sources} PROPERTIES COMPILE_OPTIONS "${flags}")
endfunction()
