-- libkea inside one process; see reading.c.
local data = require "data"
local measure = require "measure"
local shell = require "support.shell"

local function pack(count)
  local dir = data.graph(count)
  shell.must(data.keapack .. " pack all", { dir = dir })
  return dir .. "/build/all/game.kea"
end

local function compare(work, most, ...)
  measure.race(work, most, "reading", ...)
end

local million = pack(1000000)
compare("kea_open, 1,000,000 assets: at 1,000", 2, "open", million, pack(1000))
compare("Look-up by GUID, 1,000,000: bsearch", 0.5, "guid", million)
compare("Best match of 3 tags, 100,000: sorting", 0.1, "match", pack(100000))

local small = data.folder("small", function(dir)
  shell.must { measure.programs .. "/generate", dir .. "/assets", 2000 }
  shell.write(dir .. "/keapack.lua", 'project { name = "game" }\n\z
    sku "zlib" { code = false, keep = "**" }\n\z
    sku "zstd" { inherits = "zlib", compression = "zstd" }\n\z
    sku "none" { inherits = "zlib", compression = "none" }\n')
  shell.must("zip -qr ../deflated.zip . && zip -0qr ../stored.zip .", { dir = dir .. "/assets" })
end)
for _, case in ipairs { { "zlib", "deflated" }, { "zstd", "deflated" }, { "none", "stored" } } do
  shell.must(data.keapack .. " pack " .. case[1], { dir = small })
  compare(("Find and read, %s: PhysicsFS, %s"):format(case[1], case[2]), 0.25, "read",
    ("%s/build/%s/game.kea"):format(small, case[1]), ("%s/%s.zip"):format(small, case[2]))
end

local level = data.folder("level", function(dir)
  local tiles = {}
  math.randomseed(1)
  for i = 1, 1000000 do tiles[i] = math.random(1000) end
  shell.must { "mkdir", "-p", dir .. "/assets" }
  shell.write(dir .. "/assets/level.csv", table.concat(tiles, ","))
  shell.must { "cp", small .. "/keapack.lua", dir }
end)
for _, codec in ipairs { "zlib", "zstd", "none" } do
  shell.must(data.keapack .. " pack " .. codec, { dir = level })
  compare(("A stream byte by byte, %s: fgetc"):format(codec), 2, "stream",
    ("%s/build/%s/game.kea"):format(level, codec), level .. "/assets/level.csv")
end
shell.must { "rm", "-rf", data.graph(1000000) .. "/build" }
