-- What a game sees of a built map.
local check = require "support.check"
local maps = require "world.maps"
local shell = require "support.shell"

local here = shell.root .. "/tests/world/"
local sample = maps.project {
  ["sky.bmp"] = maps.picture(8, 6), ["parts/notes.txt"] = "notes", ["parts/secret.txt"] = "no",
}
sample:sh { "cp", "-r", here .. "sample/.", "assets" }
sample:ok("pack", "all")
sample:sh { "gcc", "-O1", "-fsanitize=address,undefined", "-fno-sanitize-recover=all",
  "-I" .. shell.root .. "/runtime", here .. "viewer.c", here .. "describe.c", here .. "compare.c",
  shell.libkea, "-lgcov", "-lpng", "-lz", "-lzstd", "-o", "viewer" }

local function view(folder, ...)
  return folder:sh { sample.path .. "/viewer", maps.pack, ... }
end

-- The greatest difference from Tiled's own picture, of 255.
local function difference(folder, map, time, our_time)
  local objects = folder:read("assets/" .. map):match '<objectgroup[^>]- name="(.-)"'
  folder:sh({ "tmxrasterizer", "--no-smoothing", "--hide-layer", objects or "none",
    "--advance-animations", time, "assets/" .. map, "tiled.png" },
    { QT_QPA_PLATFORM = "offscreen", XDG_RUNTIME_DIR = folder.path, HOME = folder.path })
  return tonumber(view(folder, map, "compare", "tiled.png", our_time or time))
end

check.test("every kind of layer, object and property is read back", function()
  check.equal(view(sample, "everything.tmx", "describe"), shell.read(here .. "everything.txt"))
end)

check.test("the JSON form gives the same bytes", function()
  check.equal(sample:ok("cat", maps.pack, "everything.tmj"),
    (sample:ok("cat", maps.pack, "everything.tmx")))
end)

check.test("only the tiles and files in use ship", function()
  local names = sample:lines("ls", maps.pack)
  table.sort(names)
  check.equal(names, { "everything.tmj", "everything.tmx", "parts/notes.txt", "sky.bmp#2,1,5x3",
    "sky.bmp#whole", "sky.bmp#whole,ff00ff", "t.bmp#1", "t.bmp#5", "t.bmp#9" })
  check.lacks(sample:ok("cat", maps.pack, "everything.tmx"), "secret", "gone")
end)

check.test("damaged bytes are refused or read within bounds", function()
  local size, cuts, changes, whole =
    view(sample, "everything.tmx", "damage"):match "(%d+) (%d+) (%d+) (%d+)"
  check.equal({ cuts, whole }, { size, "0" }, "every cut is refused, and the whole is not")
  assert(tonumber(changes) > size // 4, changes)
end)

check.test("Tiled's examples look as Tiled draws them", function()
  local examples = "/usr/share/doc/tiled/examples"
  if not shell.exists(examples .. "/desert.tmx") then check.skip "Tiled's examples are absent" end
  local folder = maps.project {}
  folder:sh("cp -r " .. examples .. "/. assets && gunzip -r assets")
  folder:ok("pack", "all")
  local compared = 0
  for map in folder:sh "cd assets && grep -rl --include '*.tmx' '<layer' * | \z
      xargs grep -l 'orientation=.orthogonal'":gmatch "[^\n]+" do
    -- These blend translucent layers or tiles, which Qt rounds in its own way.
    local allowed = (map == "sewers.tmx" or map:find "/rule_") and 1 or 0
    local found = difference(folder, map, 0)
    assert(found <= allowed, map .. " differs by " .. found)
    compared = compared + 1
  end
  assert(compared >= 15, "only " .. compared .. " maps")
  check.contains(view(folder, "sticker-knight/map/sandbox.tmx", "describe"),
    "hero:hero at 45,979.5 128x160 turn 0 visible 1 sticker-knight/map/hero.png#whole/0")
end)

check.test("flips, colour keys, margins, groups and animations look as Tiled draws them", function()
  local cells = {}
  for flips = 0, 7 do
    cells[flips + 1], cells[flips + 9] = flips << 29 | 1, flips << 29 | 21
  end
  local folder = maps.project {
    ["tall.bmp"] = maps.picture(12, 16),
    ["a.tmx"] = maps.tmx('<imagelayer><image source="tall.bmp"/></imagelayer><group>'
      .. maps.layer(table.concat(cells, ",") .. (",2"):rep(8), nil, 8, 3) .. '</group>'
      .. '<group visible="0">' .. maps.layer("3" .. (",3"):rep(23), nil, 8, 3) .. '</group>', [[
      <tileset firstgid="1" name="a" tilewidth="4" tileheight="4">
        <image source="t.bmp" trans="000000"/>
        <tile id="1"><animation>
          <frame tileid="1" duration="100"/><frame tileid="6" duration="100"/>
        </animation></tile>
      </tileset>
      <tileset firstgid="20" name="b" tilewidth="4" tileheight="6" margin="1" spacing="2">
        <tileoffset x="1" y="-1"/><image source="tall.bmp"/>
      </tileset>]], 'width="8" height="3"'),
  }
  folder:ok("pack", "all")
  check.equal(difference(folder, "a.tmx", 150), 0)
  assert(difference(folder, "a.tmx", 150, 0) > 10, "another frame must differ")
end)
