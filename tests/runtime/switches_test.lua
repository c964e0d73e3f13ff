-- The compile switches of docs/runtime.md, each against a pack in each codec.
local check = require "support.check"
local shell = require "support.shell"
local small_game = require "support.small_game"

local text = ("alpha "):rep(100)
local folder = small_game.new([[
sku "zlib" { code = false, keep = { "a.txt" } }
sku "zstd" { inherits = "zlib", compression = "zstd" }
sku "none" { inherits = "zlib", compression = "none" }
]], {
  ["assets/a.txt"] = text,
  ["print.c"] = [[
#include "kea.h"
#include <stdio.h>
int main(int count, char **arguments)
{
    static char text[1000];
    kea_pack *pack;
    kea_asset asset;
    kea_status status = kea_open(arguments[count - 1], NULL, &pack);
    if (status == KEA_OK)
        status = kea_find_name(pack, "a.txt", &asset);
    if (status == KEA_OK)
        status = kea_read(pack, &asset, 0, text, (size_t)asset.size);
    puts(status == KEA_OK ? text : kea_status_text(status));
    kea_close(pack);
    return 0;
}
]],
})
folder:sh { shell.keapack, "build" }

local refusals = {
  zlib = "the pack uses zlib, but libkea was compiled with KEA_NO_ZLIB",
  zstd = "the pack uses zstd, but libkea was compiled without KEA_WITH_ZSTD",
}

for _, build in ipairs {
  { flags = "-lz", zlib = true },
  { flags = "-DKEA_WITH_LIBDEFLATE -ldeflate -lz", zlib = true },
  { flags = "-DKEA_NO_ZLIB" },
  { flags = "-DKEA_OWN_INFLATE", zlib = true },
  { flags = "-DKEA_NO_ZLIB -DKEA_WITH_ZSTD -lzstd", zstd = true },
  { flags = "-DKEA_NO_MMAP -DKEA_WITH_ZSTD -lzstd -lz", zlib = true, zstd = true },
} do
  check.test(build.flags, function()
    local compile = 'gcc -std=c11 -Wall -Wextra -Wpedantic -Werror -I"$RUNTIME" "$RUNTIME"/*.c '
    shell.must(compile .. "print.c -o print " .. build.flags,
      { dir = folder.path, env = { RUNTIME = shell.root .. "/runtime" } })
    for _, codec in ipairs { "none", "zlib", "zstd" } do
      local expected = not build[codec] and refusals[codec] or text
      check.equal(folder:sh { "./print", "build/" .. codec .. "/g.kea" }, expected .. "\n", codec)
    end
  end)
end
