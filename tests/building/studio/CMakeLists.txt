# A game, an editor, unit tests and a plug-in around one engine library, static or shared.
cmake_minimum_required(VERSION 3.20)
project(studio CXX)
find_package(keapack REQUIRED)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
add_compile_options(-Wall -Wextra -Werror)

keapack_add_ids(ids SKU demo SHARDS 2 STRICT)
keapack_add_runtime(kea)
add_subdirectory(engine)

add_library(plugin MODULE plugin/plugin.cpp)
add_executable(demo game/main.cpp)
add_executable(editor editor/main.cpp)
add_executable(unit_tests tests/main.cpp)

keapack_add_pack(demo IDS ids MODULES engine plugin)
keapack_add_pack(editor IDS ids MODULES engine)

foreach(target IN ITEMS plugin demo editor unit_tests)
  target_link_libraries(${target} PRIVATE studio::engine)
endforeach()
target_link_libraries(demo PRIVATE ${CMAKE_DL_LIBS})
