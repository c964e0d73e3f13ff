-- What `build` compiles again when an asset is added.
local data = require "data"
local measure = require "measure"
local shell = require "support.shell"

local dir = data.folder("shards", function(dir)
  shell.must { "ln", "-s", data.graph(100000) .. "/assets", dir .. "/assets" }
  shell.write(dir .. "/more/first.txt", "first")
  shell.write(dir .. "/main.c", '#include "assets-top.h"\n#include "kea.h"\n\z
    int main(void) { return kea_guid(&FILE_FIRST_TXT) == 0; }\n')
  shell.write(dir .. "/keapack.lua", 'project { name = "game", assets = { "assets", "more" } }\n\z
    game { sources = "main.c" }\nsku "all" {}\n')
end)

shell.must(("rm -f more/added.txt && %s build && touch built"):format(data.keapack), { dir = dir })
shell.must(("echo new > more/added.txt && %s build"):format(data.keapack), { dir = dir })
local compiled = shell.lines(shell.must("find build -name 'assets_*.o' -newer built",
  { dir = dir }))
assert(#compiled > 0, "the new asset's IDs were not compiled")
measure.amount("100,000 IDs, one added: shards compiled", "", #compiled, 1)
