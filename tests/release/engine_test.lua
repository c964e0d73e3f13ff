local check = require "support.check"
local Folder = require "support.folder"
local shell = require "support.shell"

check.test("a program lists, loads and streams a golden pack, and finds it appended", function()
  local folder, release = Folder.new(), shell.root .. "/tests/release/"
  folder:sh { "gcc", "-DFILES", "-fsanitize=address,undefined", "-I" .. shell.root .. "/runtime",
    release .. "game/src/files.c", shell.libkea, "-lgcov", "-lz", "-lzstd", "-o", "game" }
  folder:sh { "cp", release .. "golden/zlib.kea", "." }
  check.equal(folder:sh "cat zlib.kea >> game && ./game zlib.kea cards",
    "3 entries; 01_back.txt has 10 bytes\n")
end)
