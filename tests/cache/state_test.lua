-- Functions that carry something from one file to the next get the cold result, uncached.
local check = require "support.check"
local game = require "support.game"
local studio = require "cache.studio"

local STATEFUL = "the project's functions keep state from file to file"

-- `number` is an expression that depends on the files before, and picks what a file needs.
local function project(before, number)
  return game.new({ ["a.n"] = "a", ["b.n"] = "b", ["0"] = "0", ["1"] = "1", ["2"] = "2" }, ([[
    %s
    scanner("*.n", function(text, asset) asset:needs(tostring(%s)) end)
    sku "all" { code = false, keep = "*.n" }]]):format(before, number))
end

local function case(name, before, number, files)
  check.test(name, function()
    local folder = project(before, number):write(files or {})
    folder:ok("pack", "all")
    folder:sh "rm assets/a.n"
    check.equal(select(2, studio.check(folder))["scanned b.n"], STATEFUL)
  end)
end

local COUNT = "local function count(t) t.n = (t.n or 0) + 1 return t.n end "

case("an upvalue", "local n = 0 local function count() n = n + 1 return n end", "count()")
case("a global table", COUNT .. "seen = {}", "count(seen)")
case("a table of the library", COUNT, "count(math)")
case("the metatable of strings", COUNT, "count(getmetatable '')")
case("a module that only `require` holds", COUNT .. 'require "seen"', 'count(require "seen")',
  { ["seen.lua"] = "return {}" })
case("an upvalue in a module", 'local count = require "lua.count"', "count()",
  { ["lua/count.lua"] = "local n = 0 return function() n = n + 1 return n end" })
case("a coroutine",
  "local count = coroutine.wrap(function() for n = 1, 2 do coroutine.yield(n) end end)", "count()")
case("an iterator of gmatch", 'local count = ("12"):gmatch "."', "count()")
case("an iterator of pairs", "local count = pairs { 1, 2 }", "(count())")
case("state that is back at its start in the end",
  "local n = 0 local function flip() n = 1 - n return n end", "flip()")
case("what a tag function leaves for a scanner",
  'local n = 0 import "*.n" { tags = function() n = n + 1 end }', "n")

check.test("state that first shows when other scans are already cached", function()
  local folder = project([[local n = 0
    local function see(text) if text == "set" then n = 1 end return n end]], "see(text)")
  check.equal(game.shipped(folder, "all"), { "0", "a.n", "b.n" })
  folder:write { ["assets/a.n"] = "set" }
  check.equal(game.shipped(folder, "all"), { "1", "a.n", "b.n" })
  folder:write { ["assets/a.n"] = "a" }
  check.equal(game.shipped(folder, "all"), { "0", "a.n", "b.n" })
end)

check.test("tables and modules that are only read do not count as state", function()
  local folder = project('local t = { a = 1, b = 2, nan = 0/0 } require "m"',
    'require "m".first(t) and t[text]')
  folder:write { ["m.lua"] = "return { first = function(t) return ({ pairs(t)() })[1] end }" }
  folder:ok("pack", "all")
  folder:sh "rm assets/a.n"
  check.equal(select(2, studio.check(folder)), {})
end)
