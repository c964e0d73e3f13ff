local check = require "support.check"
local Folder = require "support.folder"
local shell = require "support.shell"

check.test("a program finds an image on its page", function()
  local folder = Folder.copy "tests/release/game":write { ["assets/bonus/long.txt"] = "" }
  folder:sh { "gcc", "-DATLAS", "-fsanitize=address,undefined", "-I" .. shell.root .. "/runtime",
    "src/atlas.c", shell.libkea, "-lgcov", "-lz", "-lzstd", "-o", "game" }
  folder:ok("-DATLAS=1", "pack", "paged")
  check.equal(folder:sh "./game build/paged/game.kea",
    "world#0 2x1, read 16, view 16, page 1, sound 10\n")
end)
