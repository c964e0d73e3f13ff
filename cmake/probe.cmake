# The canaries are compiled with keapack's flags. A probe is a dead function that names one and is
# compiled with the target's flags, so it survives the link if the target's dead functions do.

# Sets `result` to the extensions, c or cpp, of the languages that the target is written in.
function(_keapack_languages result target)
  get_property(sources TARGET ${target} PROPERTY SOURCES)
  set(found "")
  if(sources MATCHES "\\.(cpp|cc|cxx|c\\+\\+|C)>*(;|$)" AND CMAKE_CXX_COMPILER_LOADED)
    list(APPEND found cpp)
  endif()
  # With MinGW only a probe shows that dead functions stay, so a target of objects gets one too.
  if(sources MATCHES "\\.c>*(;|$)" OR (MINGW AND NOT found))
    list(APPEND found c)
  endif()
  set(${result} "${found}" PARENT_SCOPE)
endfunction()

# Reads `name`, `declarations` and `cases` of its caller.
function(_keapack_write_probe file)
  file(CONFIGURE OUTPUT "${file}" @ONLY CONTENT [[
/* Written by keapack's CMake package. No live code calls the function: if the link keeps it, it
 * also keeps the game's dead functions and their assets, and keapack warns. */
#ifdef __cplusplus
extern "C" {
#endif

#ifdef __ELF__
#define KEA_WEAK __attribute__((weak, visibility("hidden")))
/* The link asks for this, to take the file out of a static library. */
__attribute__((visibility("hidden"))) char kea_probe_@name@ = 1;
#else
#define KEA_WEAK
#endif

struct AssetID;
@declarations@
const struct AssetID *kea_canary_probe_@name@(int shard);
const struct AssetID *kea_canary_probe_@name@(int shard)
{
@cases@    return 0;
}

#ifdef __cplusplus
}
#endif
]])
endfunction()

function(_keapack_add_probe target ids)
  get_property(shards TARGET ${ids} PROPERTY _KEAPACK_arg_SHARDS)
  get_property(folder TARGET ${ids} PROPERTY _KEAPACK_folder)
  get_target_property(type ${target} TYPE)
  if(type MATCHES "STATIC|OBJECT" AND NOT CMAKE_EXECUTABLE_FORMAT STREQUAL "ELF")
    return()
  endif()

  # On ELF the references are weak: a link that takes no IDs from the library needs none.
  set(declarations "")
  set(cases "")
  math(EXPR last "${shards} - 1")
  foreach(shard RANGE ${last})
    string(APPEND declarations
      "extern const struct AssetID KEA_CANARY_FUNCTION_${shard} KEA_WEAK;\n")
    string(APPEND cases "    if (shard == ${shard}) return &KEA_CANARY_FUNCTION_${shard};\n")
  endforeach()

  _keapack_languages(languages ${target})
  foreach(language IN LISTS languages)
    string(HEX "${target}" name)
    string(APPEND name _${language})
    set(file "${folder}/probes/${target}.${language}")
    _keapack_write_probe("${file}")
    target_sources(${target} PRIVATE "${file}")
    set_source_files_properties("${file}" TARGET_DIRECTORY ${target} PROPERTIES
      COMPILE_OPTIONS -w SKIP_UNITY_BUILD_INCLUSION ON SKIP_PRECOMPILE_HEADERS ON SKIP_AUTOGEN ON)
    if(type STREQUAL "STATIC_LIBRARY")
      target_link_options(${target} INTERFACE
        "$<BUILD_INTERFACE:LINKER:--undefined=kea_probe_${name}>")
    endif()
  endforeach()
endfunction()
