-- ELF files of 32 and 64 bits, in both byte orders, all give the same roots and refusals.
local check = require "support.check"
local shell = require "support.shell"
local game = require "support.small_game"

local folder = game.new('sku "s" {}', {
  ["engine.c"] = '#include "assets.h"\nconst void *b(void) { return &FILE_B_TXT; }\n',
  ["main.c"] = [[#include "assets.h"
    const void *b(void);
    int FILE_function(void) { return b() == (const void *)&FILE_A_TXT; }]],
})
folder:ok("ids", "-o", ".")

for _, target in ipairs { "i686", "x86_64", "powerpc", "aarch64_be" } do
  local program, library = target .. "/game", target .. "/x/y/libengine.so"
  folder:sh((([[mkdir -p TARGET/x/y && cd TARGET &&
    clang-19 --target=TARGET-linux-gnu -ffreestanding -fPIC -ffunction-sections -fdata-sections \
      -c ../assets_0.c ../engine.c ../main.c &&
    ld.lld-19 --gc-sections -shared engine.o assets_0.o -soname libengine.so -o x/y/libengine.so &&
    ld.lld-19 --gc-sections -pie -e FILE_function main.o assets_0.o x/y/libengine.so \
      -rpath '$ORIGIN/x/y' -o game &&
    llvm-objcopy-19 --strip-sections game bare &&
    llvm-objcopy-19 --only-keep-debug game debug]]):gsub("TARGET", target)))

  check.test(target .. ": a needed library is found, with section headers or without", function()
    for _, path in ipairs { program, target .. "/bare" } do
      check.contains(folder:fails("pack", "s", "--exe", path), "add --exe", library)
      check.equal(folder:lines("roots", "--exe", path, "--exe", library),
        { "FILE_A_TXT", "FILE_B_TXT" })
    end
  end)

  check.test(target .. ": symbols are listed, without functions", function()
    check.equal(folder:lines("roots", "--prefix", "FILE_", "--exe", program, "--exe", library),
      { "FILE_A_TXT", "FILE_B_TXT" })
  end)

  check.test(target .. ": a stale ID is named by its symbol", function()
    local other = game.new 'sku "s" {}'
    other:sh "rm assets/b.txt"
    check.contains(other:fails("pack", "s", "--exe", folder.path .. "/" .. library), "FILE_B_TXT")
  end)

  check.test(target .. ": what is no whole program is refused", function()
    check.contains(folder:fails("roots", "--exe", target .. "/main.o"), "an object file")
    check.contains(folder:fails("roots", "--exe", target .. "/debug"), "debug information")
    for _, path in ipairs { program, target .. "/bare" } do
      folder:write { cut = folder:read(path):sub(1, -2) }
      check.contains(folder:fails("roots", "--exe", "cut"), "ELF file is cut off")
    end
  end)
end

check.test("`why` says so when keapack is built without elfutils, and only then", function()
  folder:ok("pack", "s", "--exe", "x86_64/game", "--exe", "x86_64/x/y/libengine.so")
  local out, err = folder:ok("why", "s", "b.txt")
  local expect = shell.wine and check.contains or check.lacks
  check.contains(out, "FILE_B_TXT")
  expect(out .. err, "libengine.so; this build of keapack shows no chain through code")
end)

check.test("a count of sections may be in the first section's header", function()
  local bytes = folder:read "x86_64/game"
  local table_at, count = string.unpack("<I8", bytes, 41), string.unpack("<I2", bytes, 61)
  local function with_count(number)
    folder:write { many = bytes:sub(1, 60) .. "\0\0" .. bytes:sub(63, table_at + 32) ..
      string.pack("<i8", number) .. bytes:sub(table_at + 41) }
    return "roots", "--prefix", "FILE_", "--exe", "many"
  end
  check.equal(folder:lines(with_count(count)), { "FILE_A_TXT" })
  check.contains(folder:fails(with_count(1 << 58)), "ELF file is cut off or damaged")
end)
