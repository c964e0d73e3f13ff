-- One cache for many SKUs, checkouts and jobs; its size and its files.
local check = require "support.check"
local Folder = require "support.folder"
local game = require "support.game"
local shell = require "support.shell"
local small_game = require "support.small_game"
local studio = require "cache.studio"

local ALL = 'sku "all" { code = false, keep = "**" }'

local function total(text)
  local scanned, cooked = 0, 0
  for scans, cookings in text:gmatch ": scanned (%d+), cooked (%d+)" do
    scanned, cooked = scanned + scans, cooked + cookings
  end
  return { scanned, cooked }
end

check.test("another SKU, and new timestamps, cost no work", function()
  local folder = studio.new()
  check.equal(studio.work(folder, "all")["scanned main.ref"], "it is new to the cache")
  check.equal(studio.work(folder, "twin"), {})
  folder:sh "find assets *.lua -exec touch {} +"
  check.equal(studio.work(folder, "all"), {})
end)

check.test("a fresh checkout scans and cooks nothing", function()
  local first, second = studio.new(), studio.new()
  local env = { KEAPACK_CACHE = Folder.new().path .. "/the caché" }
  studio.with(first, env, "pack", "all")
  check.equal(studio.with(second, env, "pack", "all", "--explain").err,
    "all: scanned 0, cooked 0\n")
  check.equal(second:read(studio.pack) == first:read(studio.pack), true)
  check.equal(second:has "build/.cache", false)
  second:write { ["assets/one.txt"] = "the second's" }
  for _, folder in ipairs { second, first } do
    studio.with(folder, env, "pack", "twin")
    check.equal(folder:ok("cat", "build/twin/game.kea", "one.txt"), folder:read "assets/one.txt")
  end
end)

check.test("parallel jobs do each piece of work once between them", function()
  local assets = {}
  for n = 1, 100 do assets["props/" .. n .. ".ref"] = "weak " .. n .. "\n" .. ("-"):rep(9000) end
  local folder = studio.new(assets)
  studio.edit(folder, "keapack.lua", 'sku "twin" { inherits = "all" }',
    'for n = 1, 4 do sku("s" .. n) { inherits = "all" } end')
  local alone = total(select(2, folder:ok("pack", "all", "--explain")))
  check.equal(alone[1] > 100 and alone[2] > 100, true)
  folder:sh "rm -r build"
  local together =
    folder:sh 'printf "s%s\\n" 1 2 3 4 | xargs -P 4 -n 1 "$KEAPACK" pack --explain 2>&1'
  check.equal(total(together), alone)
  for n = 1, 4 do folder:ok("verify", "build/s" .. n .. "/game.kea") end
end)

check.test("build --explain, where Ninja runs the jobs and cannot see the edit", function()
  local folder = small_game.new 'game { sources = "src/*.c" } sku "a" {} sku "b" {}'
  check.equal(total(table.concat { folder:ok("build", "--explain") }), { 0, 1 })
  folder:sh "cd assets && touch -r a.txt ../time && printf omega > a.txt && touch -r ../time a.txt"
  local said = table.concat { folder:ok("build", "--explain") }
  check.contains(said, "cooked a.txt: its file has changed")
  check.equal(total(said), { 0, 1 })
  check.equal(small_game.play(folder, "a") .. small_game.play(folder, "b"), "omegaomega")
end)

check.test("many assets, and many runs, leave few files", function()
  local assets = {}
  for n = 1, 500 do assets[n .. ".txt"] = tostring(n) end
  local folder = game.new(assets, ALL)
  folder:ok("pack", "all")
  check.equal(#studio.cache_files(folder) <= 2, true)
  folder:sh "mkdir away && mv assets/* away"
  for n = 1, 20 do folder:write { ["assets/new"] = "new" .. n }:ok("pack", "all") end
  check.equal(#studio.cache_files(folder) <= 32, true)
  folder:sh "mv away/* assets"
  check.equal(select(2, studio.check(folder)), {}, "joining files loses nothing")
end)

-- Three SKUs of 100 kB each, packed in turn, days ago.
local function three_skus()
  local folder = game.new({ a = studio.noise(100000, 1), b = studio.noise(100000, 2),
    c = studio.noise(100000, 3) }, 'for n in ("abc"):gmatch "." do \z
    sku(n) { code = false, keep = n } end')
  for day, sku in ipairs { "a", "b", "c" } do
    folder:ok("pack", sku)
    folder:sh(("find build/.cache -type f -mtime 0 -exec touch -d 2020-01-0%d {} +"):format(day))
  end
  folder:sh "rm -r build/a build/b build/c"
  return folder
end

check.test("`cache` shows what is on the disk, and prunes what was used longest ago", function()
  local folder = three_skus()
  local shown = folder:json "cache"
  check.equal({ shown.folder, shown.bytes, shown.files, shown.limit }, { "build/.cache",
    tonumber(folder:sh "cat build/.cache/* | wc -c"), #studio.cache_files(folder), 20000000000 })
  check.equal(studio.work(folder, "a"), {})
  local pruned = folder:json("cache", "--prune", "250kB")
  check.equal(pruned.bytes <= 250000 and pruned.freed > 100000, true)
  folder:sh "rm -r build/a"
  check.equal({ studio.work(folder, "a"), studio.work(folder, "c") }, { {}, {} })
  check.equal(next(studio.work(folder, "b")), "cooked b")
  check.equal(folder:json("cache", "--clear").bytes, 0)
  check.equal(studio.cache_files(folder), {})
end)

check.test("packing keeps to the limit, even one smaller than the pack", function()
  local folder = three_skus()
  studio.with(folder, { KEAPACK_CACHE_LIMIT = "150 kB" }, "pack", "a")
  check.equal(folder:json("cache").bytes <= 150000, true)
  folder:sh "rm -r build/a"
  check.equal(studio.work(folder, "a"), {}, "what was just used stays")
  studio.with(folder, { KEAPACK_CACHE_LIMIT = "1 kB" }, "pack", "b")
  check.equal(folder:json("cache").bytes <= 1000, true)
  check.equal(folder:ok("cat", "build/b/game.kea", "b") == folder:read "assets/b", true)
end)

check.test("clearing leaves other files in the folder alone", function()
  local folder, shared = studio.new(), Folder.new { ["notes.keacache"] = "mine" }
  studio.with(folder, { KEAPACK_CACHE = shared.path }, "pack", "all")
  studio.with(shared, { KEAPACK_CACHE = shared.path }, "cache", "--clear")
  check.equal(shared:sh "ls", "keacache.lock\nnotes.keacache\n")
end)

check.test("bad settings are named", function()
  local folder = studio.new()
  local function refusal(place, env, ...)
    return shell.expect(1, shell.run({ shell.keapack, ... }, { dir = place.path, env = env })).err
  end
  check.contains(refusal(folder, { KEAPACK_CACHE_LIMIT = "lots" }, "pack", "all"),
    "KEAPACK_CACHE_LIMIT", "'lots'")
  local unusable = refusal(folder, { KEAPACK_CACHE = "words.lua/cache" }, "pack", "all")
  check.contains(unusable, "words.lua", "KEAPACK_CACHE")
  check.equal(select(2, unusable:gsub("error:", "")), 1, unusable)
  check.contains(refusal(Folder.new(), { KEAPACK_CACHE = "" }, "cache"), "no keapack.lua")
  check.contains(folder:misused("cache", "--prune", "lots"), "'lots'")
  check.contains(folder:misused("cache", "--prune", "1MB", "--clear"), "not both")
end)
