# cmake -B build -DSKU=demo && cmake --build build && build/hello build/hello.kea
cmake_minimum_required(VERSION 3.20)
project(hello C)

find_package(keapack REQUIRED)
set(SKU master CACHE STRING "The SKU of keapack.lua to build")

add_executable(hello src/main.c)
keapack_add_pack(hello SKU ${SKU})
