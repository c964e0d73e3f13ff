local check = require "support.check"
local game = require "support.small_game"
local shell = require "support.shell"

local SKU = [[sku "s" { defines = { "WHICH=FILE_B_TXT", 'TITLE="it\'s $5"' } }]]

check.test("the flags are enough for another build system, in C and in C++", function()
  local folder = game.new(SKU, { ["main.c"] = [[
    #include "assets.h"
    const AssetID *unused(void) { return &FILE_A_TXT; }
    const AssetID *volatile used;
    int main(void) { used = &WHICH; return sizeof TITLE != sizeof "it's $5"; }]] })
  local cflags = folder:lines("flags", "s", "--cflags")
  local ldflags = folder:lines("flags", "s", "--ldflags")
  check.equal({ #cflags, #ldflags }, { 1, 1 })
  folder:ok("ids", "-o", ".")
  folder:sh(("gcc -c assets_0.c && g++ -Werror %s -c main.c && g++ main.o assets_0.o %s && ./a.out")
    :format(cflags[1], ldflags[1]))
  folder:ok("pack", "s", "--exe", "a.out", "-o", "s.kea")
  check.equal(folder:lines("ls", "s.kea"), { "b.txt" })
end)

check.test("with them, a weak ID in place of a strong one is an error in C", function()
  local folder = game.new(SKU, {
    ["slip.c"] = '#include "assets.h"\nconst AssetID *id = &WEAK_FILE_A_TXT;\n' })
  folder:ok("ids", "-o", ".")
  local flags = folder:lines("flags", "s", "--cflags")[1]
  local result = shell.run("gcc -c slip.c " .. flags, { dir = folder.path })
  check.contains(shell.expect(1, result).err, "incompatible")
end)

check.test("JSON has them as lists, and wrong use is refused", function()
  local folder = game.new(SKU)
  local lists = folder:json("flags", "s")
  local stamp = folder:json("flags", "s", "--defines").stamp
  check.equal(lists.cflags,
    { "-DWHICH=FILE_B_TXT", '-DTITLE="it\'s $5"', stamp, "-ffunction-sections", "-fdata-sections" })
  check.equal(folder:json("flags", "s", "--ldflags"), { ldflags = lists.ldflags })
  check.contains(folder:misused("flags", "s"), "one of --cflags, --ldflags")
  check.contains(folder:fails("flags", "nothing", "--cflags"), "nothing")
end)
