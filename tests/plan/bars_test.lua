-- keep, exclude, only and omit.
local check = require "support.check"
local game = require "support.game"

local function project(sku)
  return game.new({
    ["menu.ref"] = "all voice/**\nweak boss/ending.txt",
    ["arena.ref"] = "needs boss/boss.ref",
    ["boss/boss.ref"] = "needs ending.txt",
    ["boss/ending.txt"] = "the butler did it",
    ["voice/en/hi.txt"] = "hello", ["voice/klingon/hi.txt"] = "nuqneH",
  }, 'import "voice/{lang}/**" {}\n' .. sku)
end

check.test("sets pass over what is barred, and the pack holds no trace of it", function()
  local folder = project [[sku "s" { code = false, compression = "none", omit = "arena.ref",
    keep = "**", exclude = "boss/**", only = { lang = "en" } }]]
  check.equal(game.shipped(folder, "s"), { "menu.ref", "voice/en/hi.txt" })
  check.contains(folder:read "build/s/game.kea", "hello", "voice/en/hi.txt")
  check.lacks(folder:read "build/s/game.kea", "butler", "boss.ref", "arena", "klingon", "nuqneH")
  check.equal(folder:json("pack", "s").holes, {})
end)

check.test("a footer that names an excluded asset fails with its chain", function()
  local folder = project 'sku "s" { code = false, keep = "arena.ref", exclude = "boss/*.txt" }'
  check.contains(folder:fails("pack", "s"), [[
assets/boss/boss.ref:1: error: SKU 's' needs 'boss/ending.txt', which is barred by exclude ]] .. [[
'boss/*.txt' (keapack.lua:3)
    keep 'arena.ref' (keapack.lua:3)
    > arena.ref
    > boss/boss.ref (assets/arena.ref:1)
    > boss/ending.txt (assets/boss/boss.ref:1)
]])
  check.equal(folder:has "build/s/game.kea", false)
end)

check.test("code that names a barred asset fails, unless it is only omitted", function()
  local folder = project [[
    sku "only" { only = { lang = "en" } }
    sku "omit" { omit = { "voice/**", "!voice/en/**" } }
    sku "both" { inherits = "omit", exclude = { { lang = "klingon" } } }]]
  game.link(folder, { "FILE_VOICE_EN_HI_TXT", "FILE_VOICE_KLINGON_HI_TXT" })
  check.contains(folder:fails("pack", "only", "--exe", "game"),
    'barred by only lang = { "en" } (keapack.lua:3)', "FILE_VOICE_KLINGON_HI_TXT")
  check.contains(folder:fails("pack", "both", "--exe", "game"), "barred by exclude")
  check.contains(folder:ok("pack", "omit", "--exe", "game"),
    "hole (omit): voice/klingon/hi.txt, named by the code")
  check.equal(folder:lines("ls", "build/omit/game.kea"), { "voice/en/hi.txt" })
  folder:ok("verify", "build/omit/game.kea", "--exe", "game")
end)

check.test("an omitted asset is weak in the footer, and takes what only it needs", function()
  local folder = project 'sku "s" { code = false, keep = "arena.ref", omit = "boss/boss.ref" }'
  check.equal(game.shipped(folder, "s"), { "arena.ref" })
  local arena = folder:json("ls", "build/s/game.kea")[1]
  check.equal({ arena.needs, arena.weak }, { {}, { game.guid "boss/boss.ref" } })
end)

check.test("live tags, keys and types are roots, and weak IDs are not", function()
  local folder = project 'sku "s" {}\nsku "en" { only = { lang = "en" } }'
  folder:write { ["assets/blob"] = "\0\1" }
  local function shipped(sku, ...)
    return game.shipped(game.link(folder, { ... }), sku, "--exe", "game", "--map", "game.map")
  end
  check.equal(shipped("s", "TAG_LANG_KLINGON", "WEAK_FILE_ARENA_REF"), { "voice/klingon/hi.txt" })
  check.equal(shipped("s", "TAGKEY_LANG"), { "voice/en/hi.txt", "voice/klingon/hi.txt" })
  check.equal(shipped("en", "TAGKEY_LANG", "ASSETTYPE_BINARY"), { "blob", "voice/en/hi.txt" })
end)

check.test("a data-only SKU refuses a link", function()
  local folder = project 'sku "s" { code = false, keep = "**" }'
  check.contains(folder:fails("pack", "s", "--exe", "game"), "code = false")
end)

check.test("a dangling link is missing from the tags and folders that might hold it", function()
  local folder = project [[sku "s" {}
    sku "glob" { code = false, keep = "voice/*/*.txt" }
    sku "tag" { code = false, keep = { lang = "en" } }
    sku "elsewhere" { code = false, keep = "boss/*" }
    sku "omitted" { inherits = "glob", omit = optional "voice/fr/**" }]]
  folder:sh "ln -s nowhere assets/voice/en/bye.txt"
  check.contains(folder:fails("pack", "tag"), "voice/en/bye.txt", "leads nowhere")
  for _, id in ipairs { "TAG_LANG_EN", "TAGKEY_LANG" } do
    check.contains(game.link(folder, { id }):fails("pack", "s", "--exe", "game"), id, "bye.txt")
  end
  game.link(folder, { "TAG_LANG_KLINGON" }):ok("pack", "s", "--exe", "game")

  folder:sh "mv assets/voice/en/bye.txt assets/voice/fr"
  check.contains(folder:fails("pack", "glob"), "voice/fr", "leads nowhere")
  check.contains(game.link(folder, { "TAGKEY_LANG" }):fails("pack", "s", "--exe", "game"), "/fr")
  folder:ok("pack", "elsewhere")
  folder:ok("pack", "omitted")
end)

check.test("a bar that Lua would lose is an error", function()
  local sku = 'local base = { exclude = "boss/**" }\nsku "s" %s'
  check.contains(project(sku:format '{ code = false, keep = "**" }\nexclude = "boss/**"')
    :fails("pack", "s"), "keapack.lua:5", "'exclude' is outside")
  check.contains(project(sku:format '(setmetatable({ code = false }, { __index = base }))')
    :fails("pack", "s"), "metatable", "inherits")
end)
