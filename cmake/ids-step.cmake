# Run on every build: renews the IDs, and checks that what CMake was configured with still holds.
cmake_minimum_required(VERSION 3.20)

execute_process(COMMAND ${keapack} ${ids} --json OUTPUT_VARIABLE files
  ENCODING UTF8 COMMAND_ERROR_IS_FATAL ANY)
execute_process(COMMAND ${keapack} flags "${sku}" --defines --json
  OUTPUT_VARIABLE flags ENCODING UTF8 COMMAND_ERROR_IS_FATAL ANY)

file(READ "${configured}" before)
if(NOT "${before}" STREQUAL "${flags}${files}")
  file(TOUCH "${configured}") # the next build starts by configuring
endif()

# A header that came or went can wait for that. Compiling with old defines cannot.
string(FIND "${before}" "${flags}" position)
if(NOT position EQUAL 0)
  message(FATAL_ERROR "The defines of SKU '${sku}' have changed since CMake ran. Build again.")
endif()
