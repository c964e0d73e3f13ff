-- Which files are assets, what they are called, and what the rules say of them.
local check = require "support.check"
local Folder = require "support.folder"
local game = require "support.game"

local everything = 'sku "s" { code = false, keep = "**" }'

check.test("litter, ignored files and keapack's own are no assets", function()
  local folder = Folder.new {
    ["keapack.lua"] = 'require "more"\n'
      .. 'project { name = "game", assets = ".", ignore = { "**.psd", "raw/**", "!raw/keep" } }\n',
    ["more.lua"] = everything, ["a.png"] = "", ["sub/keapack.lua"] = "", ["sub/build/x"] = "",
    [".git/config"] = "", ["sub/.DS_Store"] = "", ["sub/thumbs.db"] = "", ["a.png~"] = "",
    ["#a#"] = "", ["a.bak"] = "", ["art.PSD"] = "", ["raw/x"] = "", ["raw/keep"] = "",
  }
  folder:ok("pack", "s")
  check.equal(game.shipped(folder, "s"), { "a.png", "raw/keep", "sub/build/x", "sub/keapack.lua" })
end)

check.test("names are composed, and GUIDs are FNV-1a in lower case", function()
  local folder = game.new({ ["Cafe\u{301}/X.txt"] = "" }, everything)
  folder:ok("pack", "s")
  local asset = folder:json("ls", "build/s/game.kea")[1]
  check.equal({ asset.name, asset.guid }, { "Caf\u{e9}/X.txt", game.guid "caf\u{e9}/x.txt" })
end)

check.test("links are followed, and a loop or a FIFO does not hang", function()
  local folder = game.new({ ["a/x"] = "" }, everything):write { ["elsewhere/y"] = "" }
  folder:sh "cd assets && ln -s ../elsewhere b && ln -s .. a/up && mkfifo pipe"
  local _, warnings = folder:ok("pack", "s")
  check.contains(warnings, "assets/a/up: warning", "assets/pipe: warning")
  check.equal(game.shipped(folder, "s"), { "a/x", "b/y" })
end)

check.test("one name twice is an error that names both files", function()
  local function project(second)
    return Folder.new { ["one/x.png"] = "", ["two/x.png"] = "", ["keapack.lua"] =
      'project { name = "game", assets = { "one", ' .. second .. " } }\n" .. everything }
  end
  check.contains(project('"two"'):fails("pack", "s"), "keapack.lua:1:", "one/x.png", "two/x.png")
  check.equal(game.shipped(project '{ dir = "two", at = "art" }', "s"), { "art/x.png", "x.png" })
  check.contains(project('"twp"'):fails("pack", "s"), "keapack.lua:1:", "did you mean 'two'?")
  check.contains(game.new({ ["X.png"] = "", ["x.png"] = "" }, everything):fails("pack", "s"),
    "'X.png' and 'x.png' have one GUID")
end)

check.test("a name that could not be looked up is refused", function()
  local folder = game.new({ ["caf\xe9"] = "", ["a\\b"] = "", ["new\nline"] = "" }, everything)
  check.contains(folder:fails("pack", "s"), "assets/caf\\xe9: error: the file's name is not UTF-8",
    "has a backslash", "assets/new\\x0aline: error")
end)

check.test("later rules replace fields and tag keys", function()
  local folder = game.new({ ["cards/01_front.txt"] = "kind=imp", ["cards/02_back.txt"] = "" }, [[
    import "cards/{code}_{side}.txt" { type = "binary", tags = { deck = { "core", "promo" } } }
    import "cards/01*" { tags = function(text) return { kind = text:match "kind=(%w+)" } end }
    import { kind = "imp" } { type = "text", tags = { deck = "evil" } }
  ]] .. everything)
  folder:ok("pack", "s")
  local first, second = table.unpack(folder:json("ls", "build/s/game.kea"))
  table.sort(second.tags.deck)
  check.equal({ first.type, first.tags },
    { "text", { code = { "01" }, side = { "front" }, deck = { "evil" }, kind = { "imp" } } })
  check.equal({ second.type, second.tags },
    { "binary", { code = { "02" }, side = { "back" }, deck = { "core", "promo" } } })
end)

check.test("a selector that matches nothing is an error with the near spelling", function()
  local folder = game.new({ ["boss/final.png"] = "", ["voice/english/a.level"] = "" }, "")
  for lua, expected in pairs {
    ['sku "t" { exclude = "bosss/**" }'] = "did you mean 'boss/**'?",
    ['sku "t" { exclude = "boss" }'] = "did you mean 'boss/**'?",
    ['sku "t" { keep = "assets/boss/*" }'] = "did you mean 'boss/*'?",
    ['sku "t" { omit = { "**", "!boss/finl.png" } }'] = "did you mean '!boss/final.png'?",
    ['sku "t" { only = { lnag = "english" } }'] = "did you mean 'lang' for 'lnag'?",
    ['sku "t" { only = { lang = { "english", "englsh" } } }'] = "did you mean 'english'",
    ['sku "t" { exclude = { { lang = { "english", "englsh" } } } }'] = "did you mean 'english'",
    ['import "**.pgn" {}'] = "did you mean '**.png'?",
    ['import "*.png" {}'] = "did you mean '**/*.png'?",
    ['scanner("**.levle", function() end)'] = "did you mean '**.level'?",
    ['sku "t" { keep = "nothing/like/it" }'] = "`optional`",
  } do
    folder:write { ["keapack.lua"] =
      'project { name = "game" }\nimport "voice/{lang}/**" {}\n' .. lua .. "\n" .. everything }
    check.contains(folder:fails("pack", "s"), "keapack.lua:3: error:", "matches no asset", expected)
  end
  folder:write { ["keapack.lua"] =
    'project { name = "game" }\nsku "s" { code = false, keep = { "boss/*", optional "x/**" } }' }
  check.equal(game.shipped(folder, "s"), { "boss/final.png" })
end)

check.test("a folder's bare name in ignore is a slip", function()
  local function project(ignore)
    return game.new({ ["art/wip/x"] = "", y = "" },
      ('project { name = "game", ignore = %q }\n'):format(ignore) .. everything)
  end
  check.contains(project("**/wip"):fails("pack", "s"), "keapack.lua:", "write '**/wip/**'")
  check.equal(game.shipped(project "**/wip/**", "s"), { "y" })
end)

check.test("a tag is spelt as the assets that ship spell it", function()
  local folder = game.new({ a = "", b = "" }, [[
import "a" { tags = { KIND = "HERO" } }
import "b" { tags = { kind = "hero" } }
sku "s" { code = false, keep = "b" }]])
  folder:ok("pack", "s")
  check.contains(folder:read "build/s/game.kea", "kind\0", "hero\0")
  check.lacks(folder:read "build/s/game.kea", "KIND", "HERO")
end)

check.test("a file in one asset folder cannot be a folder in another", function()
  local folder = game.new({ a = "" }, 'project { name = "g", assets = { "assets", "more" } }')
  check.contains(folder:write { ["more/a/c"] = "" }:fails("ids", "-o", "ids"),
    "'a' is both a file and a folder", "more/a/c")
end)

check.test("a glob in needs that matches nothing is a slip, even if nothing ships", function()
  local folder = game.new({ a = "", ["fonts/x"] = "" }, 'import "a" { needs = "fnots/*" }')
  check.contains(folder:fails("ids", "-o", "ids"), "keapack.lua:2", "did you mean 'fonts/*'?")
end)
