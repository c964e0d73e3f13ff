-- Ten times the input, against the smaller project: files that many scans share, and records.
local data = require "data"
local measure = require "measure"
local shell = require "support.shell"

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

local PROJECT = [[
project { name = "game" }
scanner(optional "**.level", function(text, asset)
  local _, index = asset:open "/monsters.json"
  asset:needs("/" .. index:json()[text])
end)
sku "all" { code = false, keep = "**" }
]]

local function project(name, make, scale)
  return data.folder(("growth-%s-%d"):format(name, scale), function(dir)
    local is_made = {}
    make(scale, function(file, text)
      local folder = (dir .. "/assets/" .. file):match "^.*/"
      is_made[folder] = is_made[folder] or shell.must { "mkdir", "-p", folder }
      shell.write(dir .. "/assets/" .. file, text)
    end)
    shell.write(dir .. "/keapack.lua", PROJECT)
  end)
end

for _, case in ipairs {
  { "glsl", shaders "glsl", "1,000 GLSL shaders, 200 headers" },
  { "hlsl", shaders "hlsl", "1,000 HLSL shaders, 200 headers" },
  { "chain", chain, "Includes across 1,000 folders" },
  { "json", levels, "3,000 levels, one JSON table" },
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
