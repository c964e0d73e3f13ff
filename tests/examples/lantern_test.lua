-- examples/lantern: what each SKU holds, and that the game needs exactly that.
local check = require "support.check"
local Folder = require "support.folder"
local shell = require "support.shell"

local FIRST_LEVELS = [[
  text/en/phrases.txt sprites/hero.png sfx/step.wav
  levels/cellar.level music/drips.wav tiles/brick.png tiles/flagstone.png tiles/stairs.png
  sfx/stairs.wav sprites/flask.png sfx/pour.wav sprites/rat.png sfx/squeak.wav
  levels/crypt.level music/dirge.wav tiles/bones.png tiles/door.png sprites/ghost.png sfx/wail.wav
]]
local GROTTO = "levels/grotto.level tiles/moss.png sprites/bat.png "
local FORGE = [[
  levels/forge.level music/anvils.wav tiles/basalt.png tiles/lava.png sprites/dragon.png
  sfx/dragon_roar.wav
]]
local GERMAN, VIDEO = "text/de/phrases.txt ", "video/intro_de.y4m "
local MASTER = FIRST_LEVELS .. GROTTO .. FORGE .. GERMAN .. VIDEO

local EXPECTED = {
  milestone = FIRST_LEVELS .. FORGE .. GERMAN,
  demo = FIRST_LEVELS .. GROTTO .. "text/en/buy_now.txt",
  qa = MASTER .. "test/zoo.level test/grid.png sfx/cheat.wav",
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

check.test("the generator gives the committed art", function()
  local lantern = Folder.copy "examples/lantern"
  lantern:sh "lua5.4 tools/make_art.lua fresh"
  local function sums(art)
    return lantern:sh("cd " .. art .. " && sha256sum */*.png */*.wav */*.y4m")
  end
  check.equal(sums "fresh", sums "assets")
end)
