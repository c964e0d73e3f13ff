-- Random projects with cookers: warm equals cold after any edit, deleting what `audit` calls unused
-- changes no pack, and no bytes of a source or an ingredient ship.
local check = require "support.check"
local shell = require "support.shell"
local tools = require "cook.tools"

local EACH, EDITS, SKUS = 6, 4, { "all", "other" }

local LUA = [[
project { name = "game", allow_missing = "gone.inc" }
local function compiler(name, body)
  body.run = { "tools/compile", "{in}", "{out}" }
  cooker(name)(body)
end
compiler("compile", { ext = ".bin", reads = optional "shared/*" })
compiler("rename", { ext = ".bin", rename = true })
compiler("lean", { ext = ".bin" })
import "a*.src" { cook = "compile" }
import "b*.src" { cook = "rename" }
scanner({ "*.src", optional "*.inc" }, function(text, asset)
  for name in text:gmatch "include (%S+)" do asset:needs(name) end
  for name in text:gmatch "beside (%S+)" do if asset:find(name) then asset:needs "0.inc" end end
end)
scanner("*.bin", function(text, asset)
  for verb, name in text:gmatch "(%l+) (%S+)" do
    if asset[verb] then asset[verb](asset, name) end
  end
end)
sku "all" { code = false, keep = { "a1.src", "b1.bin" }, compression = "none" }
sku "other" { code = false, keep = "a2.src", compression = "none", cookers = { compile = "lean" } }
]]

-- It sums up every file that it is given, so that its output changes with any of them.
local function compiler()
  return ([[#!/bin/sh
all=$(find . -type f | sort | xargs cat)
{ echo "$all" | grep -E '^(needs|weak)'; echo "$all" | cksum; echo %d; } > "$2"
]]):format(math.random(1000))
end

local function pick(forms) return (forms[math.random(#forms)]:gsub("N", math.random(EACH))) end

local function private() return "PRIVATE" .. math.random(1000) .. "\n" end

local function source()
  local lines = { "include N.inc", "include N.inc", "include gone.inc", "beside N.mark",
    "needs aN.src", "needs bN.src", "needs bN.bin", "needs N.txt", "weak N.txt", "weak bN.bin" }
  return pick(lines) .. "\n" .. pick(lines) .. "\n" .. private()
end

local function generate()
  local assets = { ["0.inc"] = private(), ["shared/1"] = private() }
  for n = 1, EACH do
    for _, form in ipairs { "a%d.src", "b%d.src", "%d.inc" } do
      assets[form:format(n)] = source()
    end
    assets[n .. ".txt"], assets[n .. ".mark"] = "text " .. n, private()
  end
  return tools.project(assets, LUA, compiler())
end

local function edit(folder)
  local path = pick { "tools/compile", "assets/shared/N", "assets/a1.src", "assets/aN.src",
    "assets/bN.src", "assets/N.inc", "assets/N.inc" }
  local make = path:find "tools" and compiler or path:find "shared" and private or source
  folder:write { [path] = make() }
end

-- What each SKU packs, with `state` for its build folder.
local function packs(folder, state)
  local found = {}
  for index, sku in ipairs(SKUS) do
    folder:ok("-B", state, "pack", sku)
    found[index] = folder:read(("%s/%s/game.kea"):format(state, sku))
    check.lacks(found[index], "PRIVATE")
  end
  return table.concat(found)
end

for seed = 1, tonumber(os.getenv "SEEDS" or 2) do
  check.test("seed " .. seed, function()
    math.randomseed(seed)
    local folder = generate()
    local warm = packs(folder, "build")
    for step = 1, EDITS do
      edit(folder)
      warm = packs(folder, "build")
      assert(warm == packs(folder, "cold" .. step), "warm and cold differ after edit " .. step)
    end

    local found = folder:json "audit"
    assert(#found.unused > 0, "nothing is unused")
    for _, file in ipairs(found.unused) do assert(os.remove(folder.path .. "/" .. file.path)) end
    check.equal(found.stranded, {})
    local lines = shell.lines(folder:read "keapack.lua")
    if found.unused_waivers[1] then lines[1] = 'project { name = "game" }' end
    folder:write { ["keapack.lua"] = table.concat(lines, "\n") }
    assert(warm == packs(folder, "cleaned"), "deleting the unused changed a pack")
  end)
end
