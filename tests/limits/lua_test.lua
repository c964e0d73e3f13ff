-- Scripts that run away with time or memory.
local capped = require "limits.capped"
local check = require "support.check"
local game = require "support.game"
local shell = require "support.shell"

local QUICK = { KEAPACK_LUA_SECONDS = "0.2" }
local SMALL = { KEAPACK_LUA_MEMORY = "8 MB" }
local SKU = '\nsku "all" { code = false, keep = "**" }'
-- A run that fails still keeps its finished scans.
local LIST = "find . -not -name '*.keacache' | sort"

local function with_scanner(body, fields)
  return game.new({ ["a.txt"] = "fine", ["b.txt"] = "fine", ["c.txt"] = "bad" },
    ('project { name = "game", %s }\n'):format(fields or "")
    .. 'scanner("*.txt", function(text, asset) if text == "bad" then ' .. body .. " end end)"
    .. SKU)
end

for name, body in pairs {
  ["a loop"] = "while true do end",
  ["a loop that catches errors"] = "while true do pcall(function() while true do end end) end",
  ["a coroutine"] = "coroutine.resume(coroutine.create(function() while true do end end))",
  ["one pattern match"] = '("a"):rep(5000):find(("a-"):rep(20) .. "b")',
  ["one string.rep"] = '(""):rep(math.maxinteger)',
  ["a loop that opens a file"] = 'while true do asset:open "a.txt" end',
} do
  check.test("time: " .. name, function()
    check.contains(capped(1, with_scanner(body), "pack all", QUICK),
      "keapack.lua:2: error: while reading assets/c.txt: the scanner is past the limit of 0.2 s",
      "lua_seconds")
  end)
end

for name, body in pairs {
  ["a growing table"] = "local t = {} while true do t[#t + 1] = {} end",
  ["a caught string.rep"] = 'pcall(string.rep, "x", 1 << 30)',
  ["caught doubling"] = 'pcall(function() local s = "x" while true do s = s .. s end end)',
  ["a coroutine"] = 'coroutine.resume(coroutine.create(string.rep), "x", 1 << 30)',
  ["endless printing"] = 'local s = ("x"):rep(9999) while true do print(s) end',
  ["endless look-ups"] = 'local s = ("x"):rep(999) while true do asset:find(s) end',
} do
  check.test("memory: " .. name, function()
    check.contains(capped(1, with_scanner(body), "pack all", SMALL),
      "while reading assets/c.txt: the scanner is past the limit of 8.0 MB", "lua_memory")
  end)
end

check.test("the default limit on memory needs no setting", function()
  check.contains(capped(1, with_scanner 'pcall(string.rep, "x", 1100000000)', "pack all"), "1.0 GB")
end)

check.test("keapack.lua and tag functions are held too", function()
  check.contains(capped(1, game.new({}, "while true do end"), "pack all", QUICK),
    "keapack.lua: error: the project's Lua is past the limit of 0.2 s")
  check.contains(capped(1, game.new({}, 'pcall(string.rep, "x", 1 << 30)'), "pack all", SMALL),
    "keapack.lua: error: the project's Lua is past the limit of 8.0 MB")
  local folder = game.new({ a = "" },
    'import "a" { tags = function() repeat until nil end }' .. SKU)
  check.contains(capped(1, folder, "pack all", QUICK),
    "keapack.lua:2: error: while reading assets/a: the tag function is past")
end)

check.test("the old pack stays, nothing is left behind, and the next run works", function()
  local folder = with_scanner("while true do end"):write { ["assets/c.txt"] = "fine" }
  capped(0, folder, "pack all")
  local pack, files = folder:read "build/all/game.kea", folder:sh(LIST)
  folder:write { ["assets/a.txt"] = "new", ["assets/c.txt"] = "bad" }
  capped(1, folder, "pack all", QUICK)
  check.equal(folder:read "build/all/game.kea", pack)
  check.equal(folder:sh(LIST), files)
  capped(0, folder:write { ["assets/c.txt"] = "mended" }, "pack all")
  check.equal(folder:ok("cat", "build/all/game.kea", "c.txt"), "mended")
end)

check.test("the project sets the limits, and the environment outranks it", function()
  check.contains(capped(1, with_scanner("while true do end", "lua_seconds = 0.3"), "pack all"),
    "limit of 0.3 s")
  local folder = with_scanner('("x"):rep(9000000)', 'lua_memory = "9 MB"')
  check.contains(capped(1, folder, "pack all"), "limit of 9.0 MB")
  capped(0, folder, "pack all", { KEAPACK_LUA_MEMORY = "50 MB" })
  check.contains(capped(1, folder, "pack all", { KEAPACK_LUA_MEMORY = "4G" }), "KEAPACK_LUA_MEMORY")
  check.contains(capped(1, folder, "pack all", { KEAPACK_LUA_SECONDS = "1m" }), "'1m' is not")
  check.contains(capped(1, with_scanner("", "lua_seconds = 0, lua_memory = 0"), "pack all"),
    "seconds above 0", "size above 0")
end)

check.test("garbage does not count, and a large file raises the limit", function()
  capped(0, with_scanner 'local s = ("x"):rep(2000000) for i = 1, 30 do local _ = s .. i end',
    "pack all", SMALL)
  capped(0, with_scanner(""):write { ["assets/a.txt"] = ("x"):rep(9000000) }, "pack all", SMALL)
end)

check.test("time spent suspended does not count", function()
  local folder = game.new({ a = "" }, "for _ = 1, 3e7 do end" .. SKU)
  folder:sh(("%s pack all & for nap in 1 2 3; do sleep 0.1; kill -STOP $!; sleep 1.5; \z
    kill -CONT $!; done; wait $!"):format(shell.quote(shell.keapack)),
    { KEAPACK_LUA_SECONDS = 1.4 })
end)
