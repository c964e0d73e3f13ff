local check = require "support.check"
local game = require "support.game"
local json = require "dkjson"
local media = require "types.media"

local TAGS = {
  { name = "walk", from = 0, to = 2, direction = "pingpong" },
  { name = "fall", from = 3, to = 4, direction = "reverse", ["repeat"] = "2" },
  { name = "dizzy", from = 0, to = 2, direction = "pingpong_reverse" },
  { name = "idle", from = 0, to = 0, direction = "pingpong" },
}

local function key(frame, x, width, pivot)
  return { frame = frame, bounds = { x = x, y = 1, w = width, h = 2 }, pivot = pivot }
end

local FEET = { name = "feet",
  keys = { key(1, 1, 2, { x = 1, y = 3 }), key(3, 0, 2, { x = -1, y = 0 }),
    key(4, 0, 0, { x = 0, y = 0 }) } }
local HAND = { name = "hand", keys = { key(0, 0, 1, { x = 0, y = 0 }) } }

local function assets(meta)
  local frames = {}
  for at = 0, 4 do
    frames[at + 1] = { filename = "f" .. at, frame = { x = at * 4, y = 0, w = 4, h = 4 } }
  end
  return { ["h.tga"] = media.sheet(20, 4),
    ["h.json"] = json.encode { frames = frames, meta = meta } }
end

local function import(options)
  return ('import "h.tga" { type = "spritesheet", frames = true, %s }\n'):format(options)
end

check.test("an animation lists its frames as they are played", function()
  local folder = media.cook(game.new(assets { frameTags = TAGS },
    import "animations = true" .. 'sku "all" { code = false, keep = "h.tga#anim/*" }'))
  for name, order in pairs { walk = "0121", fall = "43", dizzy = "2101", idle = "0" } do
    check.equal(folder:read("out/h.tga#anim/" .. name), (order:gsub(".", function(frame)
      return ("<I8"):pack(tonumber(game.guid("h.tga#f" .. frame), 16))
    end)), name)
  end
  folder:ok("verify", "build/all/game.kea")
  local tags = {}
  for _, asset in ipairs(folder:json("ls", "build/all/game.kea")) do
    tags[asset.name] = asset.tags
  end
  check.equal(tags["h.tga#anim/fall"],
    { anim = { "fall" }, direction = { "reverse" }, ["repeat"] = { "2" } })
  check.equal(tags["h.tga#f3"], { anim = { "fall" }, frame = { "1" } })
  check.equal(tags["h.tga#f1"], { anim = { "dizzy", "walk" }, frame = { "1", "3" } })
  folder:ok("report", "-o", "page.html")
  folder:ok("audit", "--fail-on", "unused")
end)

check.test("an animation ships only its frames, and bars them when it is barred", function()
  local folder = game.new(assets { frameTags = TAGS }, import "animations = true" .. [[
    sku "one" { code = false, keep = "h.tga#anim/fall" }
    sku "demo" { code = false, keep = "h.tga", omit = "h.tga#anim/fall" }
    sku "broken" { code = false, keep = "h.tga", exclude = "h.tga#anim/fall" }]])
  check.equal(game.shipped(folder, "one"), { "h.tga#anim/fall", "h.tga#f3", "h.tga#f4" })
  check.equal(game.shipped(folder, "demo"), { "h.tga", "h.tga#f0", "h.tga#f1", "h.tga#f2" })
  check.lacks(folder:read "build/demo/game.kea", "fall")
  check.contains(folder:fails("pack", "broken"), "h.tga#f3", "exclude 'h.tga#anim/fall'")
end)

check.test("a slice's pivot aligns the frames from each key on, and only if asked", function()
  local function aligns(folder)
    folder:ok("pack", "all")
    return (table.concat(media.describe(folder, "h.tga#f0", "h.tga#f1", "h.tga#f2", "h.tga#f3",
      "h.tga#f4")):gsub("sprite 4x4 at (%S+) straight 0ms", "%1 "))
  end
  local folder = media.project(assets { frameTags = TAGS, slices = { FEET, HAND } },
    import "pivot = false")
  check.equal(aligns(folder), "0,0 0,0 0,0 0,0 0,0 ")
  check.lacks(folder:read "build/all/game.kea", "walk")
  folder:sh [[sed -i 's/pivot = false/pivot = "Feet"/' keapack.lua]]
  check.equal(aligns(folder), "0,0 0.5,1 0.5,1 -0.25,0.25 0,0 ")
end)

check.test("an export that cannot be trusted is refused", function()
  for _, case in ipairs {
    { "animations = true", {}, "--list-tags" },
    { "animations = true", { frameTags = { { name = "a", from = 4, to = 5 } } }, "does not have" },
    { "animations = true", { frameTags = { TAGS[1], TAGS[1] } }, "two tags are called 'walk'" },
    { "pivot = true", {}, "--list-slices" },
    { "pivot = true", { slices = { FEET, HAND } }, "'feet' and 'hand' both give 'f1' a pivot" },
    { 'pivot = "head"', { slices = { FEET } }, "no slice 'head'" },
  } do
    check.contains(media.refusal(assets(case[2]), import(case[1])), "h.json", case[3])
  end
end)
