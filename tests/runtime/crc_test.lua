-- The runtime's CRC-32 against zlib's, at every small length and alignment, on each processor.
local check = require "support.check"
local shell = require "support.shell"
local small_game = require "support.small_game"

local folder = small_game.new("", { ["sums.c"] = [[
#ifdef REFERENCE
#include <zlib.h>
#define kea_crc32(bytes, size) crc32(0, bytes, size)
#else
#include "crc.c"
#endif
#include <stdio.h>
int main(void)
{
    static unsigned char bytes[70000];
    unsigned seed = 1, size, start;
    for (size = 0; size < sizeof bytes; size++)
        bytes[size] = (unsigned char)((seed = seed * 1664525 + 1013904223) >> 24);
    for (size = 0; size < sizeof bytes - 16; size += size < 520 ? 1 : size)
        for (start = 0; start < 16; start++)
            printf("%u %u %x\n", size, start, (unsigned)kea_crc32(bytes + start, size));
    return 0;
}
]] })

local function sums(compile, runner, output)
  shell.must(('%s -O1 -Wall -Wextra -Werror -I"$RUNTIME" -o sums && %s ./sums > %s')
    :format(compile, runner, output),
    { dir = folder.path, env = { RUNTIME = shell.root .. "/runtime" } })
end

sums("gcc -DREFERENCE sums.c -lz", "", "expected")

for _, case in ipairs {
  { "gcc sums.c -lz", "" },
  { "clang-19 -x c++ -DKEA_NO_ZLIB sums.c", "" },
  { "gcc -DKEA_NO_ZLIB sums.c", "qemu-x86_64 -cpu qemu64" }, -- which has no PCLMULQDQ
  { "aarch64-linux-gnu-gcc -static -DKEA_NO_ZLIB sums.c", "qemu-aarch64" },
} do
  check.test(case[1] .. " " .. case[2], function()
    sums(case[1], case[2], "found")
    folder:sh "cmp expected found"
  end)
end
