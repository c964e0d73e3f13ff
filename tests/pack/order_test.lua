-- A SKU's `order`: play traces decide where each asset's bytes lie, and nothing else.
local check = require "support.check"
local game = require "support.game"
local media = require "types.media"
local Watcher = require "watch.watcher"

local SKUS = [[
sku "plain" { code = false, keep = { "**", optional "!spare" }, compression = "none" }
sku "s" { inherits = "plain", order = "play.trace" }
]]

local function trace(names)
  return (names:gsub("(%S+) ?", function(name)
    return ("get hit %s %s\n"):format(game.guid(name), name)
  end))
end

-- Each asset is a letter in angle brackets.
local function project(played, lua, assets)
  assets = assets or {}
  for letter in ("abcde"):gmatch "." do assets[letter] = assets[letter] or "<" .. letter .. ">" end
  return game.new(assets, SKUS .. (lua or "")):write { ["play.trace"] = trace(played) }
end

local function letters(folder, path)
  local found = ""
  for letter in folder:read(path):gmatch "<(%l)>" do found = found .. letter end
  return found
end

local function layout(folder, sku, ...)
  local path = "build/" .. sku .. "/game.kea"
  folder:ok("pack", sku, ...)
  folder:ok("verify", table.unpack(sku == "patch" and { "old.kea", path } or { path }))
  return letters(folder, path)
end

local function fingerprint(folder, sku)
  return folder:read("build/" .. sku .. "/game.kea"):sub(57, 72)
end

check.test("what was asked for comes first, and the same assets ship", function()
  local folder = project("d gone spare b d", nil, { spare = "<z>" })
  check.equal({ layout(folder, "plain"), layout(folder, "s") }, { "abcde", "dbace" })
  check.equal(fingerprint(folder, "s"), fingerprint(folder, "plain"))
end)

check.test("then come the needs of each, and equal assets lie at the first's place", function()
  local folder = project("y.ref twin x.ref", nil, { ["x.ref"] = "<x>\nneeds a", twin = "<c>",
    ["y.ref"] = "<y>\nneeds z.ref\nweak b", ["z.ref"] = "<z>\nneeds e\nneeds y.ref" })
  check.equal(layout(folder, "s"), "ycxzeabd")
end)

check.test("several traces add up, of any SKU and however they were saved", function()
  local folder = project("", [[
    sku "two" { inherits = "s", order = { "qa\\first é.trace", "second" } }
    sku "child" { inherits = "two" }
    sku "reset" { inherits = "two", order = {} }]])
  folder:write {
    ["qa/first é.trace"] = "\xef\xbb\xbf" .. ("sku qa\n" .. trace "e c"):gsub("\n", "\r\n"),
    second = "sku demo\n" .. trace "c" .. "name miss " .. game.guid "b",
  }
  check.equal({ layout(folder, "two"), layout(folder, "child"), layout(folder, "reset") },
    { "ecbad", "ecbad", "abcde" })
end)

check.test("a trace that is edited, damaged or deleted leaves no stale pack", function()
  local folder = project "c b"
  for _ = 1, 2 do check.equal(layout(folder, "s", "--depfile", "s.d"), "cbade") end
  check.contains(folder:read "s.d", "/play.trace")
  folder:write { ["play.trace"] = trace "b c" }
  check.equal(layout(folder, "s", "--depfile", "s.d"), "bcade")
  folder:write { ["play.trace"] = trace "a" .. "b\n" }
  check.contains(folder:fails("pack", "s"), "play.trace:2")
  folder:write { ["play.trace"] = "" }
  check.contains(folder:fails("pack", "s", "--strict"), "the trace has no look-ups")
  folder:sh "rm play.trace"
  local said = folder:fails("pack", "s")
  check.contains(said, "keapack.lua:3")
  check.contains(said, "play.trace' for `order`")
  folder:ok("pack", "plain")
end)

check.test("an atlas's page lies where its first image was asked for", function()
  local folder = project("d hero.tga b", [[
    import "*.tga" { type = "bitmap" }
    atlas "world" { from = "*.tga", extrude = 0 }]],
    { ["hero.tga"] = media.image(1, 1, "<p>\255") })
  check.equal({ layout(folder, "plain"), layout(folder, "s") }, { "abcdep", "dpbace" })
end)

check.test("a patch is ordered too, and a new trace alone changes no asset", function()
  local folder = project("e a", 'sku "patch" { inherits = "s", base = "old.kea", patch = true }')
  folder:ok("pack", "plain", "-o", "old.kea")
  check.equal(layout(folder, "patch"), "")
  folder:write { ["assets/b"] = "<b>2", ["assets/e"] = "<e>2" }
  check.equal(layout(folder, "patch"), "eb")
end)

check.test("each file of a split pack keeps its assets, in the trace's order", function()
  local assets = {}
  for name in ("abcdef"):gmatch "." do assets[name] = "<" .. name .. ">" .. ("."):rep(9000) end
  local folder = project("f e d c b a", [[
    sku "cut" { inherits = "plain", split = { size = "22 kB", de = { "e", "f" } } }
    sku "both" { inherits = "cut", order = "play.trace" }]], assets)
  check.equal({ layout(folder, "cut"), layout(folder, "both") }, { "ab", "ba" })
  check.equal(letters(folder, "build/both/game.2.kea"), "dc")
  check.equal(letters(folder, "build/both/game.de.kea"), "fe")
  check.equal(fingerprint(folder, "both"), fingerprint(folder, "cut"))
end)

check.test("no SKU can ship a trace, with the names in it", function()
  local lua = 'sku "s" { code = false, keep = "**" } sku "qa" { order = "assets/played" }'
  local folder = game.new({ a = "a", played = trace "a secret" }, lua)
  check.contains(folder:fails("pack", "s"), "assets/played: error: this asset is a trace")
  folder:write { ["keapack.lua"] = 'project { name = "game", ignore = "played" } ' .. lua }
  folder:ok("pack", "s")
end)

for _, words in ipairs { "s", "s --poll" } do
  check.test("watch follows the trace that Lua names, with: " .. words, function()
    local folder = project "c b"
    for _, played in ipairs { "e", "d", "b" } do
      folder:write { ["play.trace"] = trace(played), ["kept/" .. played] = trace(played) }
      folder:ok("pack", "s", "-o", played .. ".kea")
    end
    local w <close> = Watcher.start(folder, words)
    w:next()
    folder:sh "cp kept/e play.trace"
    w:await_pack "e.kea"
    folder:sh "sed -i s,play.trace,kept/d, keapack.lua"
    w:await_pack "d.kea"
    folder:sh "cp kept/b kept/d"
    w:await_pack "b.kea"
  end)
end
