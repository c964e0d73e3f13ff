local check = require "support.check"
local game = require "support.game"

local function declared(folder, type)
  local symbols = {}
  for symbol in folder:read("ids/assets.h"):gmatch("extern const " .. type .. " ([%w_]+);") do
    symbols[#symbols + 1] = symbol
  end
  table.sort(symbols)
  return symbols
end

local function suffix(name) return "_" .. game.guid(name):sub(1, 8):upper() end

check.test("symbols come from names, tags and types", function()
  local folder = game.new({ ["sprites/hero -- 2.png"] = "", ["voice/en/a.ogg"] = "" },
    'import "voice/{lang}/**" { ids = false }\nsku "s" {}')
  folder:ok("ids", "-o", "ids")
  check.equal(declared(folder, "AssetID"), { "FILE_SPRITES_HERO_2_PNG" })
  check.equal(declared(folder, "WeakAssetID"), { "WEAK_FILE_SPRITES_HERO_2_PNG" })
  check.equal(declared(folder, "TagID"), { "TAG_LANG_EN" })
  check.equal(declared(folder, "TagKeyID"), { "TAGKEY_LANG" })
  check.equal(#declared(folder, "AssetTypeID"), 9)
end)

check.test("names that would share a symbol both get GUID digits", function()
  local folder = game.new({ ["a-b.txt"] = "", ["a*/b.txt"] = "", ["c.txt"] = "" },
    'project { name = "game", prefix = "ART_" }\nsku "s" {}')
  local wanted = "ART_A_B_TXT" .. suffix "a*/b.txt"
  game.link(folder, { wanted })
  local expected = { wanted, "ART_A_B_TXT" .. suffix "a-b.txt", "ART_C_TXT" }
  table.sort(expected)
  check.equal(declared(folder, "AssetID"), expected)
  check.equal(game.shipped(folder, "s", "--exe", "game", "--map", "game.map"), { "a*/b.txt" })
end)

check.test("a name that spells another's lengthened symbol gets its own", function()
  local rival = "a.b" .. suffix "a-b"
  local folder = game.new({ ["a-b"] = "", ["a+b"] = "", [rival] = "" }, 'sku "s" {}')
  game.link(folder, { "FILE_A_B_" .. game.guid("a-b"):upper() })
  check.equal(game.shipped(folder, "s", "--exe", "game"), { "a-b" })
end)

check.test("a new asset rewrites one shard, and spare shards are removed", function()
  local assets = {}
  for index = 1, 40 do assets["a" .. index] = "" end
  local folder = game.new(assets, 'sku "s" {}'):write { ["ids/assets_9.c"] = "mine" }
  folder:ok("ids", "-o", "ids", "--shards", "4")
  folder:sh "gcc -shared -fPIC ids/assets_[0-3].c -o all.so && touch -d 2020-01-01 ids/*"
  folder:write({ ["assets/new"] = "" }):ok("ids", "-o", "ids", "--shards", "4")
  check.equal(folder:sh "find ids -name '*.c' -newermt 2021-01-01 | wc -l", "1\n")
  folder:ok("ids", "-o", "ids")
  check.equal(folder:sh "ls ids/*.c", "ids/assets_0.c\nids/assets_9.c\n")
end)

check.test("a header that keapack did not write is never replaced", function()
  local folder = game.new({ a = "" }, 'sku "s" {}'):write { ["src/assets.h"] = "mine" }
  check.contains(folder:fails("ids", "-o", "src"), "src/assets.h: error")
  check.equal(folder:read "src/assets.h", "mine")
end)

check.test("the generated files compile without warnings as C and C++", function()
  local folder = game.new({ ["é??/*.png"] = "", ["è??/*.png"] = "" }, 'sku "s" {}')
  folder:write({ ["use.c"] = '#include "ids/assets.h"\n' }):ok("ids", "-o", "ids")
  for _, compiler in ipairs { "gcc -std=c99", "g++", "clang-19 -std=c11", "clang-19 -x c++" } do
    folder:sh(compiler .. " -Wall -Wextra -Wpedantic -Werror -c use.c ids/assets_0.c")
  end
end)
