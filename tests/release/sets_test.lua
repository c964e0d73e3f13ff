local check = require "support.check"
local Folder = require "support.folder"
local shell = require "support.shell"

check.test("a program lists a set, and matches within it", function()
  local folder = Folder.copy "tests/release/game":write { ["assets/bonus/long.txt"] = "" }
  folder:ok("-DSETS=1", "ids", "-o", "ids")
  folder:sh "gcc -fdata-sections -ffunction-sections -c ids/assets_0.c"
  folder:sh { "gcc", "-DSETS", "-fsanitize=address,undefined", "-Iids",
    "-I" .. shell.root .. "/runtime", "src/sets.c", "assets_0.o", shell.libkea, "-lgcov", "-lz",
    "-lzstd", "-Wl,--gc-sections", "-o", "game" }
  folder:ok("-DSETS=1", "pack", "zlib", "--exe", "game")
  check.equal(folder:sh "./game build/zlib/game.kea", "2 members, 1 best: cards/01_front.txt\n")
end)
