local check = require "support.check"
local game = require "support.game"
local json = require "dkjson"
local sample = require "pack.sample"

local function flip(bytes, at)
  return bytes:sub(1, at - 1) .. string.char(bytes:byte(at) ~ 1) .. bytes:sub(at + 1)
end

check.test("verify counts assets and holes", function()
  local folder = sample.cards()
  local path = sample.pack(folder, "zlib")
  check.equal(folder:ok("verify", path), path .. ": ok, 6 assets, 1 deliberate hole\n")
  check.equal(folder:json("verify", path),
    { pack = path, ok = true, whole = true, assets = 6, holes = 1, live_ids = 0, errors = {} })
end)

for _, codec in ipairs(sample.CODECS) do
  check.test("verify notices a flipped bit: " .. codec, function()
    local folder = sample.project { ["a.txt"] = codec == "none" and "text" or sample.prose(300) }
    local _, bytes = sample.pack(folder, codec)
    local data = ("<I8"):unpack(bytes, 33)
    for at = 1, #bytes do
      if at % (at > data and 7 or 251) == 1 then -- tests/runtime/damage_test.c flips every bit
        folder:write { ["bad.kea"] = flip(bytes, at) }
        check.contains(folder:fails("verify", "bad.kea"), "bad.kea", "error:")
      end
    end
  end)
end

check.test("damage names its asset, spares the others and is never extracted", function()
  local folder = sample.project { ["a.txt"] = "fragile", ["b.txt"] = "sturdy" }
  local _, bytes = sample.pack(folder, "none")
  folder:write { ["bad.kea"] = flip(bytes, (bytes:find "fragile")) }
  check.contains(folder:fails("verify", "bad.kea"), "damaged", "'a.txt'")
  local report = json.decode(folder:run("verify", "--json", "bad.kea").out)
  check.equal({ report.ok, #report.errors }, { false, 1 })
  local result = folder:run("cat", "bad.kea", "a.txt")
  check.equal({ result.status, result.out }, { 1, "" })
  check.equal(folder:ok("cat", "bad.kea", "b.txt"), "sturdy")
  check.contains(folder:fails("extract", "bad.kea", "-o", "out"), "'a.txt'")
  check.equal(folder:sh "ls -A out", "")
end)

check.test("a cut, lengthened, foreign or absent file is refused", function()
  local folder = sample.cards()
  local _, bytes = sample.pack(folder, "zlib")
  folder:write { cut = bytes:sub(1, -2), stub = bytes:sub(1, 100), longer = bytes .. "\0",
                 empty = "", prose = sample.prose(2000), crlf = (bytes:gsub("\n", "\r\n")) }
  for name in ("cut stub longer empty prose crlf absent assets"):gmatch "%S+" do
    check.contains(folder:fails("verify", name), name, "error:")
    check.contains(folder:fails("ls", name), name, "error:")
  end
end)

check.test("each live ID must be in the pack or be a hole", function()
  local folder = game.new({ a = "a", b = "b", c = "c" }, [[
    sku "whole" {}
    sku "holed" { omit = { "b" } }
    sku "other" { code = false, keep = { "a" } }
  ]])
  game.link(folder, { "FILE_A", "FILE_B", "WEAK_FILE_C" })
  check.contains(folder:ok("verify", sample.pack(folder, "whole", "--exe", "game"), "--exe",
    "game"), "ok, 2 assets, 2 live IDs")
  check.contains(folder:ok("verify", sample.pack(folder, "holed", "--exe", "game"), "--exe",
    "game"), "ok, 1 asset, 1 deliberate hole, 2 live IDs")
  local other = sample.pack(folder, "other")
  local message = folder:fails("verify", other, "--exe", "game")
  check.contains(message, "lacks assets that game uses", game.guid "b")
  check.lacks(message, game.guid "a", game.guid "c")
  check.contains(folder:fails("verify", other, "--exe", "/bin/true"), "/bin/true", "no asset ID")
end)
