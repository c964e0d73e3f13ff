local check = require "support.check"
local game = require "support.game"
local kea = require "pack.kea"
local sample = require "pack.sample"
local shell = require "support.shell"

local BLOCK = sample.BLOCK
local shapes = {
  ["empty"] = "", ["tiny"] = "x", ["noise"] = sample.noise(5000, 1),
  ["block-1"] = sample.prose(BLOCK - 1), ["block"] = sample.prose(BLOCK),
  ["block+1"] = sample.prose(BLOCK + 1), ["long noise"] = sample.noise(2 * BLOCK + 7, 2),
  ["deep/mixed"] = sample.noise(BLOCK, 3) .. sample.prose(BLOCK) .. sample.noise(99, 4),
}

for _, codec in ipairs(sample.CODECS) do
  check.test("files of every shape come back the same: " .. codec, function()
    local folder = sample.project(shapes)
    local path = sample.pack(folder, codec)
    check.contains(folder:ok("verify", path), "ok, 8 assets")
    folder:ok("extract", path, "-o", "out")
    folder:sh "diff -r assets out"
    for _, asset in ipairs(folder:json("ls", path)) do
      assert(folder:ok("cat", path, asset.name) == shapes[asset.name], asset.name)
      local shrinks = codec ~= "none" and shapes[asset.name]:find "lantern" ~= nil
      check.equal(asset.size, #shapes[asset.name])
      assert(shrinks and asset.stored < asset.size or not shrinks and asset.stored == asset.size)
    end
  end)

  check.test("threads, folder, locale and time change no byte: " .. codec, function()
    local first, second = sample.cards(), sample.cards()
    for name, bytes in pairs(shapes) do
      first:write { ["assets/" .. name] = bytes }
      second:write { ["assets/" .. name] = bytes }
    end
    local _, expected = sample.pack(first, codec, "-j", "1")
    second:sh "find assets -exec touch -d 2001-02-03 {} +"
    for jobs, locale in pairs { [2] = "C", [3] = "C.UTF-8", [16] = "tr_TR.UTF-8" } do
      shell.must({ shell.keapack, "-C", second.path, "-j", jobs, "pack", codec, "-o", "x.kea" },
        { dir = second.path, env = { LC_ALL = locale, TZ = "UTC-" .. jobs } })
      assert(second:read "x.kea" == expected, "-j " .. jobs)
      second:sh "rm -r x.kea build"
    end
  end)
end

check.test("identical payloads are stored once", function()
  -- Long enough that part of a repeat is in the file before it is known for one.
  local long = sample.noise(6 * BLOCK, 5)
  local folder = sample.project { a = long, b = long, c = "ONCE", d = "ONCE", e = long }
  for _, codec in ipairs(sample.CODECS) do
    local path, bytes = sample.pack(folder, codec)
    assert(#bytes < #long + 4096, #bytes)
    check.equal(select(2, bytes:gsub("ONCE", "")), 1)
    folder:ok("verify", path)
    folder:ok("extract", path, "-o", codec)
    folder:sh { "diff", "-r", "assets", codec }
  end
end)

check.test("a pack that would not change is left untouched", function()
  local folder = sample.project { a = "one" }
  local path = sample.pack(folder, "zlib")
  folder:sh { "touch", "-d", "2001-02-03", path }
  local function stamp() return folder:sh { "stat", "-c", "%i %y", path } end
  local before = stamp()
  folder:write { ["assets/a"] = "one" }
  check.equal({ folder:json("pack", "zlib").changed, stamp() }, { false, before })
  folder:write { ["assets/a"] = "two" }
  check.equal(folder:json("pack", "zlib").changed, true)
  check.equal(folder:ok("cat", path, "a"), "two")
end)

check.test("an unshipped asset leaves no bytes, name or tag", function()
  local folder = sample.cards():write { ["assets/menu.ref"] = "needs cards/ace_front.txt\n" }
  local _, bytes = sample.pack(folder, "none")
  check.contains(bytes, "cards/two_front.txt", "promo")
  check.lacks(bytes, "UNANNOUNCED", "POSTPONED", "zebra", "secretside", "later", "spoiler", "twist",
    folder.path)
  folder:write { ["assets/cards/zebra_more.txt"] = "more", ["assets/later.txt"] = "rewritten" }
  assert(select(2, sample.pack(folder, "none")) == bytes, "unshipped assets changed the pack")
end)

check.test("names = false leaves the names out, and they still find their assets", function()
  local folder = sample.project { ["levels/harbour.txt"] = "water" }
  local path, bytes = sample.pack(folder, "nameless")
  local guid = game.guid "levels/harbour.txt"
  check.lacks(bytes, "levels", "harbour")
  check.equal(folder:lines("ls", path), { guid })
  check.equal(folder:ok("cat", path, "levels/harbour.txt"), "water")
  check.equal(folder:ok("cat", path, guid), "water")
  folder:ok("verify", path)
  folder:ok("extract", path, "-o", "out")
  check.equal(folder:read("out/" .. guid), "water")
end)

check.test("a pack of no assets is whole", function()
  local folder = game.new({ a = "a" }, 'sku "bare" { code = false }')
  local path, bytes = sample.pack(folder, "bare")
  check.equal(kea.open(bytes):list(), {})
  check.equal(folder:json("ls", path), {})
  check.contains(folder:ok("verify", path), "ok, 0 assets")
end)
