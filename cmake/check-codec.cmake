# Run after packing: the runtime that was linked must be able to read the pack.
cmake_minimum_required(VERSION 3.20)

file(READ "${pack}" features OFFSET 16 LIMIT 1 HEX) # KEA_HEADER_FEATURES
math(EXPR zlib "0x${features} & 1")
math(EXPR zstd "0x${features} & 2")
if(zstd AND NOT compression STREQUAL "zstd")
  message(FATAL_ERROR "The game cannot read its pack. Give keapack_add_pack COMPRESSION zstd.")
elseif(zlib AND compression STREQUAL "none")
  message(FATAL_ERROR "The game cannot read its pack. Give keapack_add_pack COMPRESSION zlib.")
endif()
