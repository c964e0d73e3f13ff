# emcmake cmake -B out -Dkeapack_DIR=PREFIX/share/cmake/keapack && cmake --build out
cmake_minimum_required(VERSION 3.20)
project(web C)

find_package(keapack REQUIRED)

add_executable(web src/main.c)
keapack_add_pack(web SKU web)

# The page goes beside the program, so the build folder can be served as it is.
file(READ index.html page)
string(REPLACE "build/web/" "" page "${page}")
file(WRITE "${CMAKE_CURRENT_BINARY_DIR}/index.html" "${page}")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS index.html)
