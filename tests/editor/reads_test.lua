-- What the editor's server says about Lantern, held against the commands and the pack.
local check = require "support.check"
local Folder = require "support.folder"
local Server = require "editor.server"

local folder = Folder.copy "examples/lantern"
folder:sh [[sed -i '/^game/d; /^sku/,$d' keapack.lua]]
folder:write { ["keapack.lua"] = folder:read "keapack.lua" .. [[
import "text/**" { tags = function() return { kind = "words" } end }
sku "all" { code = false, keep = "**" }
sku "few" { code = false, keep = "levels/*", omit = "levels/grotto.level" }
]], ["assets.kesa"] = "asset sfx/coin.wav range=10,110 loop=true weak=sprites/cast.png\n"
  .. "asset sprites/cast.png#1 align=0.25,1 tag:who=hero\n" }
folder:sh "cp $(ls assets/sfx/*.wav | head -n 1) new.wav && mv new.wav assets/sfx/coin.wav"

local function by(field, list)
  local found = {}
  for _, item in ipairs(list) do found[item[field]] = item end
  return found
end

check.test("SKUs are planned until they are packed, and then the answers are why's", function()
  local server <close> = Server.start(folder)
  local planned = server:ask "skus"
  check.equal({ planned.states[1].state, planned.states[2].state }, { "planned", "planned" })
  check.equal(server:about("why", "levels/grotto.level").skus[2].why.references[1].kind, "hole")
  folder:ok("pack", "all")
  folder:ok("pack", "few")
  server:await(function() return server:ask("skus").states[2].state == "packed" end)
  check.equal(server:ask("skus").skus[2].ships, planned.skus[2].ships)
  for _, name in ipairs { "levels/grotto.level", "sprites/cast.png", "sprites/cast.png#1" } do
    check.equal(server:about("why", name).skus[2].why, folder:json("why", "few", name, "--all"))
  end
end)

check.test("previews hold what the pack does", function()
  local server <close> = Server.start(folder)
  local function packed(name) return (folder:ok("cat", "build/all/lantern.kea", name)) end
  local piece = server:about("asset", "sprites/cast.png#1")
  check.equal({ piece.piece.x, piece.image.width, piece.image.align[1] }, { 16, 16, 0.25 })
  local _, png, headers = server:send("picture?name=sprites/cast.png%231&stamp=" .. piece.stamp)
  check.contains(headers, "immutable")
  check.contains(select(3, server:send "picture?name=sprites/cast.png%231&stamp=1"), "no-store")
  folder:write { [".png"] = png }
  check.equal(folder:sh("pngtopam -alphapam .png"):sub(-1024), packed "sprites/cast.png#1")
  for _ = 1, 2 do
    local _, small = server:send "thumbnail?name=sprites/cast.png&side=20"
    check.equal((string.unpack(">I4", small, 17)), 20)
  end
  check.equal(server:about("asset", "sprites/cast.png").sheet.pieces[2].name, piece.name)

  local sound = server:about("asset", "sfx/coin.wav").sound
  check.equal({ sound.first_frame, sound.frames, sound.loop_end, sound["end"] },
    { 10, 100, 100, "loops" })
  check.equal(select(2, server:send "sound?name=sfx/coin.wav"):sub(45), packed "sfx/coin.wav")
  check.equal(#select(2, server:send "sound?name=sfx/coin.wav&whole=1"),
    44 + sound.source_frames * sound.channels * 2)

  local map = folder:lines("find", "--type", "sswm")[1]
  local world, drawn, needed = server:about("world", map), {}, {}
  for _, tile in ipairs(world.tiles) do drawn[tile.name] = true end
  for _, need in ipairs(server:about("references", map).needs) do needed[need.name] = true end
  check.equal(drawn, needed)
  check.equal(#world.layers[1].cells, 4 * world.width * world.height)
end)

check.test("a selection gives each value's count and origins", function()
  local server <close> = Server.start(folder)
  local text = folder:lines("find", "text/de/**")[1]
  local chosen = server:ask("selection",
    { assets = { "sprites/cast.png#0", "sprites/cast.png#1", text } })
  local tags, fields = by("key", chosen.tags), by("value", chosen.fields)
  local function line_of(words)
    return tonumber(folder:sh { "grep", "-nF", words, "keapack.lua" }:match "%d+")
  end
  check.equal({ chosen.count, chosen.recorded }, { 3, 1 })
  check.equal(tags.who.origins, { { kind = "record", file = "assets.kesa", line = 2, count = 1 } })
  check.equal(tags.lang.origins[1].line, line_of "text/{lang}")
  check.equal(tags.kind.origins[1].line, line_of "function()")
  check.equal(fields["0.5,0.5"].origins[1].line, line_of "sprites/*.png")
  check.equal({ fields["0.25,1"].origins[1].kind, fields.sprite.count }, { "record", 2 })
  check.equal(server:ask("tags").tags, folder:json "tag")
end)

check.test("references lead both ways, and queries go by the game's rule", function()
  local server <close> = Server.start(folder)
  check.equal(by("name", server:about("references", "sprites/cast.png").needed_by)["sfx/coin.wav"],
    { name = "sfx/coin.wav", kind = "weak", exists = true, is_record = true, file = "assets.kesa",
      line = 1 })
  local tie = server:ask("match", { tags = { "side=front", "monster=none" } })
  check.equal({ tie.winners, tie.matched },
    { folder:lines("find", "--best", "--tag", "side=front"), 1 })
  check.equal(server:ask("match", { tags = { "side=front", "monster=bat" } }).winners,
    { "cards/bat_front.png" })
  check.equal(server:ask("match", { tags = { "lang=de" }, sku = "few" }).count, 0)
end)
