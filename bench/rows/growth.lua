-- Ten times the input, against the smaller project: files that many scans share, globs, maps and
-- records.
local data = require "data"
local measure = require "measure"

local function shaders(extension)
  return function(scale, write)
    local all = {}
    for n = 1, 20 * scale do
      write(("lib/h%d.%s"):format(n, extension), ("float x;\n"):rep(100))
      all[n] = ('#include "h%d.%s"\n'):format(n, extension)
    end
    write("lib/all." .. extension, table.concat(all))
    for n = 1, 100 * scale do
      write(("mat/m%d.%s"):format(n, extension), ('#include "../lib/all.%s"\n'):format(extension))
    end
  end
end

local function chain(scale, write)
  for n = 1, 100 * scale do
    write(("f%d/h.hlsl"):format(n), n > 1 and ('#include "../f%d/h.hlsl"\n'):format(n - 1) or "")
  end
end

local function levels(scale, write)
  local entries = {}
  for n = 1, 300 * scale do
    write(("levels/%d.level"):format(n), "m" .. n)
    write(("monsters/%d.model"):format(n), "")
    entries[n] = ('"m%d": "monsters/%d.model"'):format(n, n)
  end
  write("monsters.json", "{" .. table.concat(entries, ",\n") .. "}")
end

-- Each glob matches a hundred of the assets.
local function kinds(scale, write, line)
  local lines = {}
  for n = 1, 10000 * scale do
    write(("zone%d/%d_kind%d.txt"):format(n // 1000, n, n % (100 * scale)), "")
  end
  for n = 1, 100 * scale do lines[n] = line:format(n - 1) end
  return lines
end

local function imports(scale, write)
  return table.concat(kinds(scale, write, 'import "**_kind%d.txt" { tags = { seen = "yes" } }\n'))
end

local function needs(scale, write)
  for n, glob in ipairs(kinds(scale, write, "/**_kind%d.txt")) do write(n .. ".list", glob) end
  return 'scanner("*.list", function(text, asset) asset:needs_all(text) end)'
end

local function maps(scale, write)
  local tiles = {}
  for n = 1, 50 * scale do
    write(("tiles/%d.tga"):format(n), data.image(n, 8, 8))
    tiles[n] = ('<tile id="%d"><image source="tiles/%d.tga" width="8" height="8"/></tile>\n')
      :format(n - 1, n)
    write(n .. ".tmx", ('<map orientation="orthogonal" width="1" height="1" tilewidth="8" \z
      tileheight="8"><tileset firstgid="1" source="tiles.tsx"/><layer name="l" width="1" \z
      height="1"><data encoding="csv">%d</data></layer></map>'):format(n))
  end
  write("tiles.tsx", '<tileset name="t" tilewidth="8" tileheight="8" columns="0">\n'
    .. table.concat(tiles) .. "</tileset>")
  return 'import "*.tmx" { type = "sswm" }'
end

local function cooked(scale, write)
  for n = 1, 200 * scale do write(n .. ".src", tostring(n)) end
  return 'cooker "copy" { run = { "cp", "{in}", "{out}" } }\nimport "*.src" { cook = "copy" }'
end

local function sprites(scale, write)
  for n = 1, 2000 * scale do write(n .. ".tga", data.image(n, 4 + n % 29, 4 + n % 23)) end
  return 'import "*.tga" { type = "bitmap" }\natlas "all" { from = "*.tga" }'
end

local PROJECT = [[
project { name = "game" }
scanner(optional "**.level", function(text, asset)
  local _, index = asset:open "/monsters.json"
  asset:needs("/" .. index:json()[text])
end)
sku "all" { code = false, keep = "**" }
]]

local function project(name, make, scale)
  return data.scaled(name, scale, function(write) return PROJECT .. (make(scale, write) or "") end)
end

for _, case in ipairs {
  { "glsl", shaders "glsl", "1,000 GLSL shaders, 200 headers" },
  { "hlsl", shaders "hlsl", "1,000 HLSL shaders, 200 headers" },
  { "chain", chain, "Includes across 1,000 folders" },
  { "json", levels, "3,000 levels, one JSON table" },
  { "imports", imports, "1,000 globs in import" },
  { "needs", needs, "1,000 globs in needs_all" },
  { "maps", maps, "500 maps on 500 tiles" },
  { "cooked", cooked, "2,000 runs of a cooker" },
  { "sprites", sprites, "An atlas of 20,000 images" },
} do
  local large, small = project(case[1], case[2], 10), project(case[1], case[2], 1)
  local function compare(work, before)
    local run = data.keapack .. " pack all > /dev/null"
    local many, few = measure.sides(3, { dir = large, before = before, run = run },
      { dir = small, before = before, run = run })
    measure.ratio(work, "s", many.seconds, few.seconds, 15)
  end
  compare(case[3] .. ": a tenth", "rm -rf build")
  compare("  with the cache", "rm -rf build/all")
end

local function records(scale, write)
  local lines = {}
  for n = 1, 10000 * scale do
    write(("old/%d/%d.txt"):format(n // 1000, n), "")
    lines[n] = ("asset old/%d/%d.txt tag:code=%d tag:group=%d\n"):format(n // 1000, n, n, n % 100)
  end
  write("../assets.kesa", table.concat(lines))
end

local many, few = project("records", records, 10), project("records", records, 1)
for _, case in ipairs {
  { "mv among 100,000 records: a tenth", "old/0/1.txt", "1.txt" },
  { "  of all of them", "old", "new" },
} do
  local work, from, to = table.unpack(case)
  local run = ("%s mv %s %s > /dev/null && %s mv %s %s > /dev/null")
    :format(data.keapack, from, to, data.keapack, to, from)
  local large, small = measure.sides(3, { dir = many, run = run }, { dir = few, run = run })
  measure.ratio(work, "s", large.seconds, small.seconds, 15)
end
