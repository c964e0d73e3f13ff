-- Random projects: deleting what `audit` calls unused changes no pack, and no pack holds anything
-- of a barred asset.
local check = require "support.check"
local game = require "support.game"
local maps = require "world.maps"
local shell = require "support.shell"

local REFS, EACH, SKUS = 12, 4, { "full", "demo", "coded" }

local function pick(format) return format:format(math.random(EACH)) end

local function target()
  local forms = { "r%d.ref", "plain/%d.txt", "later/%d.txt", "grid%d.bmp#1", "grid%d.bmp",
    "atlas%d.bmp#f", "atlas%d.bmp", "map%d.tmx", "tiles%d.bmp#2", "tiles%d.bmp", "link%d.txt" }
  local form = forms[math.random(#forms)]
  return form == forms[1] and form:format(math.random(REFS)) or pick(form)
end

local function reference()
  local kind = math.random(6)
  if kind == 1 then return "first none.txt " .. target() end
  if kind == 2 then return ("first %s %s"):format(target(), target()) end
  if kind == 3 then return pick "all secret/%d/*" end
  return (kind == 4 and "needs " or "weak ") .. target()
end

local function generate()
  local assets = {}
  local lines = { 'import "*.tmx" { type = "sswm" }', 'import "secret/{room}/hush{code}.txt" {}' }
  for index = 1, REFS do
    assets["r" .. index .. ".ref"] = reference() .. "\n" .. reference() .. "\n" .. reference()
  end
  for index = 1, EACH do
    local function add(form, bytes) assets[form:format(index, index)] = bytes end
    local function line(form) lines[#lines + 1] = form:format(index, index) end
    for _, image in ipairs { "grid", "atlas", "tiles" } do
      add(image .. "%d.bmp", maps.picture(8, 8))
    end
    add("plain/%d.txt", "plain" .. index)
    add("later/%d.txt", "OMITTED BYTES" .. index)
    add("secret/%d/hushcodename%d.txt", "SECRET BYTES" .. index)
    add("atlas%d.json", '{"frames":{"f":{"frame":{"x":0,"y":0,"w":4,"h":4}}}}')
    add("set%d.tsx", ('<tileset name="t" tilewidth="4" tileheight="4">\z
      <image source="tiles%d.bmp"/></tileset>'):format(index))
    add("thing%d.tx", '<template><object name="thing" width="4" height="4"/></template>')
    add("map%d.tmx", maps.tmx(maps.layer "1,0,0,0" .. pick '<objectgroup name="o">\z
      <object id="1" template="thing%d.tx" x="0" y="0"/></objectgroup>',
      ('<tileset firstgid="1" source="set%d.tsx"/>'):format(index)))
    assets["again" .. index .. ".tmx"] =
      maps.tmx(maps.layer "1,2,0,0", pick '<tileset firstgid="1" source="set%d.tsx"/>')
    line 'import "grid%d.bmp" { type = "spritesheet", cut = { 4, 4 } }'
    line 'import "atlas%d.bmp" { type = "spritesheet", frames = "atlas%d.json" }'
    line 'import "tiles%d.bmp#3" { tags = { corner = "c%d" } }'
  end
  lines[#lines + 1] = [[
sku "full" { code = false, keep = { "r1.ref", "r2.ref" }, compression = "none",
  exclude = "secret/1/*",
}
sku "demo" { code = false, keep = { "r1.ref", "r3.ref" }, compression = "none",
  exclude = "secret/**",
  omit = "later/*",
}
sku "coded" {
  exclude = "secret/1/*",
}]]
  local folder = game.new(assets, table.concat(lines, "\n"))
  for index = 1, EACH do
    folder:sh(("ln -s %s assets/link%d.txt"):format(pick "plain/%d.txt", index))
  end
  return folder
end

local function live_symbols()
  return { pick "FILE_R%d_REF", pick "FILE_MAP%d_TMX", pick "WEAK_FILE_PLAIN_%d_TXT",
    pick "WEAK_FILE_GRID%d_BMP_1", pick "TAG_ROOM_%d" }
end

local function pack_all(folder, symbols)
  local packs = {}
  game.link(folder, symbols)
  for _, sku in ipairs(SKUS) do
    folder:ok("pack", sku, table.unpack(sku == "coded" and { "--exe", "game" } or {}))
    packs[sku] = folder:read("build/" .. sku .. "/game.kea")
  end
  return packs
end

for seed = 1, tonumber(os.getenv "SEEDS" or 6) do
  check.test("seed " .. seed, function()
    math.randomseed(seed)
    local folder, symbols = generate(), live_symbols()
    local before = pack_all(folder, symbols)
    check.lacks(before.demo, "SECRET BYTES", "OMITTED BYTES", "hush", "codename")
    check.lacks(before.full, "SECRET BYTES1", "codename1")

    local found = folder:json "audit"
    assert(#found.unused > 0, "nothing is unused")
    for _, file in ipairs(found.unused) do assert(os.remove(folder.path .. "/" .. file.path)) end
    local lines = shell.lines(folder:read "keapack.lua")
    for _, stranded in ipairs(found.stranded) do lines[stranded.line] = "" end
    folder:write { ["keapack.lua"] = table.concat(lines, "\n") }
    folder:sh "rm -r build"
    for sku, pack in pairs(pack_all(folder, symbols)) do
      assert(pack == before[sku], sku .. " changed")
    end
  end)
end
