-- examples/lantern: what each SKU holds, and that the game needs exactly that.
local check = require "support.check"
local Folder = require "support.folder"
local shell = require "support.shell"

local function tiles(numbers)
  return (numbers:gsub("%d+", "tiles/dungeon.png#%0")) .. " "
end

local FIRST_LEVELS = tiles "0 1 2 3 4 5 6 7 8 9 10 11 24 25" .. [[
  text/en/phrases.txt sprites/cast.png#0 sfx/step.wav
  levels/cellar.level maps/cellar.tmx music/drips.wav sfx/stairs.wav sprites/cast.png#1 sfx/pour.wav
  sprites/cast.png#2 sfx/squeak.wav cards/rat_front.png cards/rat_back.png
  levels/crypt.level maps/crypt.tmx music/dirge.wav
  sprites/cast.png#4 sfx/wail.wav cards/ghost_front.png cards/ghost_back.png
]]
local GROTTO = tiles "12 13 14 15 16 17" .. [[
  levels/grotto.level maps/grotto.tmx sprites/cast.png#3 cards/bat_front.png cards/bat_back.png
]]
local FORGE = tiles "18 19 20 21 22 23 26 27 28" .. [[
  levels/forge.level maps/forge.tmx music/anvils.wav
  sprites/dragon.png sfx/dragon_roar.wav cards/dragon_front.png cards/dragon_back.png
]]
local GERMAN, VIDEO = "text/de/phrases.txt ", "video/intro_de.y4m "
local MASTER = FIRST_LEVELS .. GROTTO .. FORGE .. GERMAN .. VIDEO

local EXPECTED = {
  milestone = FIRST_LEVELS .. FORGE .. GERMAN,
  demo = FIRST_LEVELS .. GROTTO .. "text/en/buy_now.txt",
  qa = MASTER .. "test/zoo.level test/zoo.tmx test/grid.png#0 sfx/cheat.wav",
  master = MASTER,
}

local function sorted_set(text, pattern)
  local seen, names = {}, {}
  for name in text:gmatch(pattern) do
    if not seen[name] then seen[name], names[#names + 1] = true, name end
  end
  table.sort(names)
  return names
end

local folder
local function built(sku)
  folder = folder or Folder.copy "examples/lantern"
  folder:ok("--strict", "build", sku)
  return folder, "build/" .. sku .. "/lantern"
end

for _, sku in ipairs { "milestone", "demo", "qa", "master" } do
  check.test(sku .. " holds the expected assets, and playing it loads every one", function()
    local lantern, game = built(sku)
    local expected = sorted_set(EXPECTED[sku], "%S+")
    lantern:ok("verify", game .. ".kea", "--exe", game)
    check.equal(sorted_set(lantern:ok("ls", game .. ".kea"), "[^\n]+"), expected)

    local play = game .. " --autoplay --trace"
    local english, german = lantern:sh(play), lantern:sh(play .. " --german")
    local zoo = sku == "qa" and lantern:sh(play .. " --level test/zoo.level") or ""
    check.equal(sorted_set(english .. german .. zoo, "loaded ([^\n]+)"), expected)
    check.contains(english, "Daylight!", sku == "milestone" and "will not open" or "Hidden Grotto")
    check.contains(german, sku == "demo" and "no German" or "Tageslicht!")
    check.contains(english, "playing music/drips.wav: 480 ms, looped\n", "sfx/pour.wav: 90 ms\n")
  end)
end

check.test("the game stops at an asset that its pack lacks", function()
  built "demo"
  local lantern, game = built "qa"
  local function failure(...)
    return shell.expect(1, shell.run({ game, "--autoplay", ... }, { dir = lantern.path })).err
  end
  check.contains(failure "build/demo/lantern.kea", "cannot load the asset with GUID")
  check.contains(failure("--level", "levels/sewer.level"), "cannot load levels/sewer.level")
  check.contains(failure "absent.kea", "cannot open absent.kea")
end)

check.test("a person can play, and the pack is found beside lantern.exe", function()
  local lantern, game = built "demo"
  lantern:sh(("cp %s %s.exe"):format(game, game))
  local screens = lantern:sh("echo ssssq | " .. game .. ".exe")
  check.contains(screens, "The Cellar", "#@...", "You fill your lantern.", "goes out")
end)

-- The frame after those keys, decoded by libpng: its size, and the colour of a pixel of the game.
local function frame(keys)
  local lantern, game = built "demo"
  lantern:sh(("echo %s | %s --frame frame.png"):format(keys, game))
  local viewer = Folder.new { ["assets/frame.png"] = lantern:read "frame.png", ["keapack.lua"] = [[
    project { name = "frame" }
    import "*" { type = "bitmap" }
    sku "all" { code = false, keep = "*", compression = "none" }
  ]] }
  viewer:ok("pack", "all")
  local image = viewer:json("ls", "build/all/frame.kea")[1]
  local pixels = viewer:ok("cat", "build/all/frame.kea", "frame.png")
  return { image.width, image.height }, function(x, y)
    return ((">I3"):unpack(pixels, (3 * y * image.width + 3 * x) * 4 + 1))
  end
end

check.test("a frame shows the map, the hero in his light, and a card that turns over", function()
  local size, start = frame "q"
  check.equal(size, { 3 * 19 * 16, 3 * (7 * 16 + 44) })
  local _, after_rat = frame "ssddssddddq"
  local function is_blue(colour) return colour & 0xff > (colour >> 16) + 60 end
  assert(is_blue(start(21, 18)) and not is_blue(after_rat(21, 18)), "his hood moves with him")
  assert(start(4, 20) >> 16 > 2 * (after_rat(4, 20) >> 16), "the wall is lit while he is near")
  check.equal({ start(280, 144), after_rat(280, 144) }, { 0x3a3c70, 0xe6d2a4 })

  local lantern, game = built "demo"
  local result = shell.run({ game, "--autoplay", "--frame", "no/x.png" }, { dir = lantern.path })
  check.contains(shell.expect(1, result).err, "cannot write no/x.png")
end)

check.test("the demo does not build once a door leads to the dragon", function()
  local lantern = Folder.copy "examples/lantern"
  lantern:sh "sed -i s/grotto.level/forge.level/ assets/levels/crypt.level"
  check.contains(lantern:fails("build", "demo"),
    "main > ", "(src/campaign.c:", "levels/crypt.level", "levels/forge.level",
    "sprites/dragon.png")
end)

check.test("why follows the built game from main to the dragon", function()
  check.contains(built "master":ok("why", "master", "sprites/dragon.png"),
    "main > ", "campaign (src/campaign.c:", "FILE_LEVELS_FORGE_LEVEL", "> sprites/dragon.png")
end)

check.test("a world and its tiles read the same through a split patch without names", function()
  local original, game = built "master"
  game = original.path .. "/" .. game
  local lantern = Folder.copy "examples/lantern"
  lantern:write { ["keapack.lua"] = lantern:read "keapack.lua"
    .. 'sku "store" { inherits = "master", names = false, split = "14 kB" }' }
  local function pack(...) lantern:ok("pack", "store", "--exe", game, "-o", ...) end
  local function picture(packs)
    lantern:sh(("echo ssdq | %s --frame frame.png %s"):format(game, packs))
    return lantern:read "frame.png"
  end
  pack "old.kea"
  -- A tile that did not ship before, and a change to the sprites that leaves their pixels alone.
  lantern:sh "sed -i s/^1,6,6,6,6,6,1,6/1,6,30,6,6,6,1,6/ assets/maps/cellar.tmx"
  lantern:sh "sed -i 's/0.5, 0.5/0.25, 0.5/; s/loop = true/loop = false/' keapack.lua"
  pack "new.kea"
  pack("patch.kea", "--base", "old.kea")
  assert(lantern:has "patch.2.kea")
  lantern:ok("verify", "old.kea", "patch.kea", "--exe", game)
  local fresh = picture "new.kea"
  assert(picture "old.kea" ~= fresh and picture "old.kea --patch patch.kea" == fresh)
  lantern:sh(game .. " --autoplay old.kea --patch patch.kea")
end)

check.test("the generator gives the committed art", function()
  local lantern = Folder.copy "examples/lantern"
  lantern:sh "lua5.4 tools/make_art.lua fresh"
  local function sums(art)
    return lantern:sh("cd " .. art .. " && sha256sum */*.png */*.wav */*.y4m")
  end
  check.equal(sums "fresh", sums "assets")
end)
