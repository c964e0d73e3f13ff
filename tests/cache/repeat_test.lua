-- A run with nothing to do writes nothing and says the same; whatever is damaged is made again.
local check = require "support.check"
local game = require "support.game"
local studio = require "cache.studio"

local function stamps(folder)
  return folder:sh "find . -printf '%p %i %s %T@ %C@\\n' | sort"
end

local function spoil(folder, path, at)
  local bytes = folder:read(path)
  folder:write { [path] = bytes:sub(1, at - 1) .. string.char(bytes:byte(at) ~ 1)
    .. bytes:sub(at + 1) }
end

check.test("nothing is written when nothing has changed", function()
  local folder = studio.new()
  local first = folder:json("pack", "all", "--depfile", "all.d")
  local before = stamps(folder)
  local second = folder:json("pack", "all", "--depfile", "all.d", "-j", "3")
  check.equal(stamps(folder), before)
  first.changed, first.files[1].changed = false, false
  check.equal(second, first)
end)

check.test("warnings come again, and --strict still fails", function()
  local folder = studio.new { ["props/case.ref"] = "needs /ONE.txt", ["props/loud.say"] = "" }
  folder:write { ["words.lua"] = [[print "loading"
    scanner("**.say", function() print "scanning" end) return { bat = "bat.txt" }]] }
  local _, said = folder:ok("pack", "all")
  check.contains(said, "loading", "scanning", "ONE.txt")
  check.equal(select(2, folder:ok("pack", "all")), said)
  folder:sh "touch assets/spare.txt"
  check.equal(select(2, folder:ok("pack", "all")), said)
  for _ = 1, 2 do check.contains(folder:fails("pack", "all", "--strict"), said, "--strict") end
  check.equal(studio.work(folder, "twin"),
    { ["scanned props/loud.say"] = "its scan gives a warning" })
end)

check.test("--strict fails on a warning that only the walk gives", function()
  local folder = studio.new { ["props/case.ref"] = "needs /ONE.txt" }
  for _ = 1, 2 do
    folder:ok("pack", "all")
    check.contains(folder:fails("pack", "all", "--strict"), "ONE.txt")
  end
end)

check.test("an output that is deleted, or damaged under its old time, is made again", function()
  local folder = studio.new()
  folder:ok("pack", "all", "--depfile", "build/all/all.d")
  local outputs = 0
  for path in folder:sh "ls build/all/* | grep -v memo":gmatch "[^\n]+" do
    local bytes = folder:read(path)
    for _, harm in ipairs { "delete", "damage" } do
      folder:sh { "touch", "-r", path, "time" }
      spoil(folder, path, #bytes // 2)
      folder:sh(harm == "delete" and { "rm", path } or { "touch", "-r", "time", path })
      check.equal(studio.work(folder, "all", "--depfile", "build/all/all.d"), {})
      check.equal(folder:read(path) == bytes, true, harm .. " " .. path)
    end
    outputs = outputs + 1
  end
  check.equal(outputs, 4, "the pack, the record, the weights and the depfile")
end)

check.test("a deleted volume is made again", function()
  local folder = game.new({ a = studio.noise(60000, 1), b = studio.noise(60000, 2) },
    'sku "all" { code = false, keep = "**", split = "100 kB" }')
  local last = table.remove(folder:json("pack", "all").files).path
  check.equal(last ~= studio.pack, true)
  folder:sh { "rm", last }
  folder:ok("pack", "all")
  folder:ok("verify", studio.pack)
end)

check.test("any file of the cache, or the memo, may be damaged, cut or removed", function()
  local folder = studio.new { ["props/large"] = studio.noise(600000, 1) }
  folder:ok("pack", "all")
  folder:write { ["assets/one.txt"] = "newer" }:ok("pack", "all")
  local expected, paths = folder:read(studio.pack), studio.cache_files(folder)
  folder:sh "cp -a build/.cache whole"
  local harms = {
    function(path) spoil(folder, path, 1) end,
    function(path, size) spoil(folder, path, size // 2) end,
    function(path, size) spoil(folder, path, size - 40) end,
    function(path, size) spoil(folder, path, size - 24) end,
    function(path, size) folder:sh { "truncate", "-s", size // 2, path } end,
    function(path) folder:sh { "rm", path } end,
  }
  for number, harm in ipairs(harms) do
    for _, path in ipairs(paths) do
      folder:sh "rm -r build/.cache build/all && cp -a whole build/.cache"
      harm(path, #folder:read(path))
      check.equal(select(2, folder:ok("pack", "all")), "")
      check.equal(folder:read(studio.pack) == expected, true, path .. ", harm " .. number)
    end
    local result = folder:json("pack", "all")
    harm("build/all/keapack.memo", #folder:read "build/all/keapack.memo")
    check.equal(folder:json("pack", "all"), result)
  end
end)

check.test("a damaged payload is explained, and the cache then heals", function()
  local folder = studio.new { ["props/large"] = studio.noise(600000, 1) }
  folder:ok("pack", "all")
  folder:sh "touch assets/props/large"
  folder:ok("pack", "all")
  spoil(folder, studio.cache_files(folder)[1], 300000)
  check.equal(studio.work(folder, "twin")["cooked props/large"],
    "the cache had lost it, to pruning or to damage")
  folder:sh "rm -r build/all"
  folder:ok("pack", "all")
  folder:sh "rm -r build/all"
  check.equal(select(2, studio.check(folder)), {})
end)

check.test("a new link, and a new library beside the executable, are noticed", function()
  local folder = game.link(game.new({ a = "a", b = "b" }, 'sku "all" {}'), { "FILE_A" })
  check.equal(game.shipped(folder, "all", "--exe", "game"), { "a" })
  folder:write {
    ["load.c"] = "#include <dlfcn.h>\n__attribute__((constructor)) static void load(void) \z
      { dlopen(\"b.so\", RTLD_NOW); }",
    ["a.c"] = '#include "ids/assets.h"\n__attribute__((visibility("default"))) \z
      const void *plug(void) { return &FILE_A; }',
  }
  studio.edit(folder, "main.c", "FILE_A", "FILE_B")
  local gcc = "gcc -fdata-sections -Wl,--gc-sections ids/assets_0.c "
  folder:sh("touch -r game time && " .. gcc .. "main.c load.c -o game && touch -r time game")
  check.equal(game.shipped(folder, "all", "--exe", "game"), { "b" })
  check.equal(select(2, folder:ok("pack", "all", "--exe", "game")), "")
  folder:sh(gcc .. "-shared -fPIC -fvisibility=hidden a.c -o b.so")
  check.contains(select(2, folder:ok("pack", "all", "--exe", "game")), "b.so", "plug-in")
  folder:sh "rm b.so"
  check.equal(select(2, folder:ok("pack", "all", "--exe", "game")), "")
end)
