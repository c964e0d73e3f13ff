-- One asset too large for 32-bit offsets.
local data = require "data"
local measure = require "measure"
local shell = require "support.shell"

local dir = data.folder("huge", function(dir)
  -- It does not compress, so that the pack passes 4 GiB too.
  shell.must("mkdir assets && head -c 5G /dev/urandom > assets/film.bin", { dir = dir })
  shell.write(dir .. "/assets/later.txt", "this lies beyond the film")
  shell.write(dir .. "/keapack.lua",
    'project { name = "game" }\nsku "all" { code = false, keep = "**", compression = "zstd" }\n')
end)

local packing = measure.sides(1,
  { dir = dir, before = "rm -rf build", run = data.keapack .. " pack all" })
measure.amount("One 5 GiB asset: memory", "MB", packing.megabytes, 256)
local wrong = 0
for _, name in ipairs { "film.bin", "later.txt" } do
  local compare = ("%s cat build/all/game.kea %s | cmp - assets/%s"):format(data.keapack, name,
    name)
  wrong = wrong + (shell.run(compare, { dir = dir }).status == 0 and 0 or 1)
end
measure.amount("  assets read back wrong", "", wrong, 0)
shell.must("rm -rf build", { dir = dir })
