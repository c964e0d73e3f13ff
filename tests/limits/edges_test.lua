-- The limits of docs/limits.md, each tried past its edge.
local capped = require "limits.capped"
local check = require "support.check"
local media = require "types.media"

local function refuses(name, assets, lua, message, prepare)
  check.test(name, function()
    local folder = media.project(assets, lua)
    if prepare then folder:sh(prepare) end
    check.contains(capped(1, folder, "pack all"), message)
    check.equal(folder:has "build/all/game.kea", false)
  end)
end

local FOLDERS = (("d"):rep(199) .. "/"):rep(5)
local BITMAP = 'import "a.tga" { type = "bitmap" }'
local function tags(count)
  return ('local v = {} for i = 1, %d do v[i] = "v" .. i end import "a" { tags = { k = v } }')
    :format(count)
end

refuses("a name", { [FOLDERS .. ("n"):rep(25)] = "" }, "", "limit of 1024 bytes")
refuses("an image's side", { ["a.tga"] = media.image(32769, 1, "1234") }, BITMAP,
  "limit of 32768 pixels a side")
refuses("an image's area", { ["a.tga"] = media.image(16385, 16384, "1234") }, BITMAP,
  "268435456 in all")
refuses("pieces", { ["a.tga"] = media.image(513, 512, "") },
  'import "a.tga" { type = "tileset", cut = { 1, 1 } }', "limit of 262144 pieces",
  "truncate -s 2M assets/a.tga")
refuses("assets", { ["a.tga"] = media.image(512, 512, "") },
  'import "*.tga" { type = "tileset", cut = { 1, 1 } }', "limit of 16000000 assets",
  "cd assets && truncate -s 1048594 a.tga && for n in $(seq 61); do ln a.tga $n.tga; done")
refuses("tags", { a = "" }, tags(65536), "65535 tags")
refuses("nested XML", { ["a.tmx"] = "<map>" .. ("<a>"):rep(256) }, "", "limit of 256 levels")
refuses("nested JSON", { ["a.gltf"] = '{"a":' .. ("["):rep(100000) }, "", "limit of 2048 levels")
refuses("nested lists", { a = "" }, 'local t = {} t[1] = t sku "s" { keep = t }',
  "more than 16 deep")
refuses("endless recursion", { a = "" }, "local function f() return 1 + f() end f()",
  "stack overflow")
refuses("wildcards", { a = "" }, 'import(("*a"):rep(65)) {}', "64")
refuses("a scanned file", { ["a.obj"] = "" }, "", "limit of 1.0 GB for scanning",
  "truncate -s 1000000001 assets/a.obj")
refuses("the stored assets", { a = "" }, "", "limit of 1.0 GB",
  "truncate -s 1000000001 assets.kesa")
refuses("a decoded sound", { ["a.flac"] = (">c4I4I2I2I6I8c16"):pack("fLaC", 0x80000022, 4096, 4096,
    0, 8000 << 44 | 15 << 36 | 1000000001, "") },
  'import "a.flac" { type = "sound" }', "limit of 2.0 GB")

local entities = '<!ENTITY e0 "ha">'
for level = 1, 12 do
  entities = entities .. ('<!ENTITY e%d "%s">'):format(level, ("&e" .. level - 1 .. ";"):rep(10))
end
refuses("XML entities", { ["a.tmx"] = "<!DOCTYPE map [" .. entities .. "]><map>&e12;</map>" }, "",
  "a.tmx:1: error")

check.test("a name and a nesting at the very limit pass", function()
  capped(0, media.project({ [FOLDERS .. ("n"):rep(24)] = "",
    ["a.tmx"] = "<map>" .. ("<a>"):rep(255) .. ("</a>"):rep(255) .. "</map>" }, ""), "pack all")
end)

check.test("a long chain of HLSL includes is not walked again from each link", function()
  local assets = { ["0/2000.hlsl"] = "" }
  for link = 0, 1999 do
    assets[("%d/%d.hlsl"):format(link % 2, link)] =
      ('#include "../%d/%d.hlsl"\n'):format((link + 1) % 2, link + 1)
  end
  local folder = media.project(assets, 'sku "s" { code = false, keep = "0/0.hlsl" }')
  capped(0, folder, "pack s")
  check.equal(#folder:lines("ls", "build/s/game.kea"), 2001)
end)
