-- One project in which every name is awkward, through every command.
local Folder = require "support.folder"
local check = require "support.check"
local json = require "dkjson"
local shell = require "support.shell"
local small_game = require "support.small_game"

local NAME = "a $x `y` \"q\" it's %s%n: #1 ??/*/ é;&.txt" -- has */ and a trigraph
local UNUSED = "-un \"used\" $(z) \u{9b}2J.txt"
local VALUE = "v */ \"$x\" %n ??/"
local SKU = "s $x 'q' #1 é;&"
local GAME = "g $in 'é'"
local PACK, EXE = ("build/%s/%s.kea"):format(SKU, GAME), ("build/%s/%s"):format(SKU, GAME)
local SAY = "$out `id` it's */ %s # \27[31m"

local folder = Folder.new()
folder.path = folder.path .. "/my $HOME #1"
folder:write {
  ["assets/" .. NAME] = "alpha", ["assets/" .. UNUSED] = "unused", ["assets/unused.txt"] = "unused",
  ["assets/a.txt"] = NAME .. "\n" .. UNUSED, ["assets/b.txt"] = "beta",
  ["src/main.c"] = small_game.main
    .. "__attribute__((constructor)) static void say(void) { fputs(SAY FLAG, stdout); }\n",
  ["keapack.lua"] = ([[
    project { name = %q, allow_missing = "gone*" }
    import "a $x*/**" { tags = { ["k */ $"] = %q } }
    scanner("a.txt", function(text, asset)
      asset:needs(text:match "[^\n]*")
      asset:needs "gone\27[2J\n\255"
      asset:url "http://x/\27[2J\n"
    end)
    game { sources = "src/*.c", cflags = { "-O0", "-DFLAG=\" $a 'b'\"" } }
    sku(%q, { keep = "a.txt",
      defines = { "WHICH=FILE_B_TXT", 'SAY="' .. vars.say .. '"' } })]])
    :format(GAME, VALUE, SKU),
}

-- Whatever a command says holds no control character but the line end.
local function run(status, ...)
  local result = shell.expect(status, folder:run("-D", "say=" .. SAY, ...))
  local all = result.out .. result.err
  assert(utf8.len(all) and not all:find "[\0-\9\11-\31\127]" and not all:find "\194[\128-\159]",
    ("%s printed %q"):format(result.command, all))
  return result.out, result.err
end

local function holds(value, wanted)
  if type(value) ~= "table" then return value == wanted end
  for key, inner in pairs(value) do
    if key == wanted or holds(inner, wanted) then return true end
  end
  return false
end

-- The command shows `wanted` as text, and gives it whole as a string of its JSON.
local function reports(wanted, ...)
  check.contains(table.concat { run(0, ...) }, (wanted:gsub("\u{9b}.*", "")))
  local text = run(0, "--json", ...)
  local value, after = json.decode(text)
  assert(value and not text:find("%S", after) and holds(value, wanted), text)
end

check.test("build: generated C, Ninja and the compiler's command", function()
  check.contains(select(2, run(1, "why", SKU, NAME)), "keapack build " .. shell.quote(SKU))
  check.contains(select(2, run(0, "build", "--explain")), NAME)
  check.equal(folder:sh { EXE, PACK }, SAY .. " $a 'b'beta")
  check.lacks(select(2, run(0, "build", SKU)), "main.c")
  run(0, "ids", "-o", "ids $x")
  folder:sh { "gcc", "-std=c11", "-Wall", "-Werror", "-fsyntax-only", "ids $x/assets_0.c",
    "-include", "ids $x/assets.h" }
end)

check.test("the commands that report", function()
  reports(NAME, "ls", PACK)
  reports(VALUE, "ls", "-l", PACK)
  reports(NAME, "why", SKU, NAME)
  reports(UNUSED, "why", SKU, "--", UNUSED)
  reports(NAME, "deps", "a.txt")
  reports(UNUSED, "audit")
  reports(UNUSED, "audit", "--suspects")
  reports(NAME, "find", "--tag", "k */ $=" .. VALUE)
  reports(VALUE, "tag")
  reports(PACK, "verify", PACK, "--exe", EXE)
  run(0, "report", "-o", "r $x.html")
  check.equal(run(0, "cat", PACK, NAME), "alpha")
  run(0, "extract", PACK, "-o", "out $x")
  check.equal(folder:read("out $x/" .. NAME), "alpha")
end)

check.test("flags survive a shell", function()
  local line = folder:ok("-D", "say=" .. SAY, "flags", SKU, "--defines")
  check.equal(folder:sh("printf %s " .. line), '-DWHICH=FILE_B_TXT-DSAY="' .. SAY .. '"')
  check.equal(json.decode((run(0, "--json", "flags", SKU, "--defines"))).defines,
    { "-DWHICH=FILE_B_TXT", '-DSAY="' .. SAY .. '"' })
end)

check.test("pack --explain, diff and cache", function()
  folder:write { ["assets/" .. NAME] = "changed" }
  check.contains(select(2, run(0, "pack", SKU, "--exe", EXE, "--explain", "-o", "n $x.kea")), NAME)
  reports(NAME, "diff", PACK, "n $x.kea")
  local shown = folder:sh({ shell.keapack, "cache" }, { KEAPACK_CACHE = "c $x\27[2J\n" })
  check.contains(shown, "c $x\\x1b[2J\\x0a")
end)

check.test("the editing commands", function()
  run(0, "add", "--tag", "k 2=" .. VALUE, "--needs", NAME, "--", UNUSED)
  run(0, "mv", "--", UNUSED, "moved \"$x\" #.txt")
  reports("moved \"$x\" #.txt", "find", "--tag", "k 2=" .. VALUE)
  run(0, "rm", "moved \"$x\" #.txt")
end)

check.test("a control character is refused by name, and shown escaped", function()
  check.contains(select(2, run(1, "deps", "a\27[2J\nb")), "a\\x1b[2J\\x0ab")
  check.contains(select(2, run(1, "pack", "a\nb")), "a\\x0ab")
  folder:write { ["assets/a\nb\27"] = "" }
  check.contains(select(2, run(1, "ids", "-o", "ids")), "a\\x0ab\\x1b")
end)

check.test("a SKU that a linker would misread is refused", function()
  check.contains(small_game.new 'game { sources = "src/*.c" } sku "100%" {}':fails "build", "'%'")
end)

check.test("Make and Ninja read the depfile, and see an edit to each odd name", function()
  local names = { "a b", "c$d", "e#f", "g:h", "i'j\"k", "l*m" }
  for _, name in ipairs(names) do
    local project = Folder.new { ["assets/" .. name] = "old",
      ["keapack.lua"] = 'project { name = "g" } sku "s" { code = false, keep = "**" }',
      ["Makefile"] = "-include g.d\no\\ $$x.kea:\n\t$(K) pack s -o '$@' --depfile g.d\n",
      ["build.ninja"] = "rule p\n  command = $$K pack s -o $out --depfile n.d\n  depfile = n.d\n"
        .. "build n$ $$x.kea: p\n" }
    local both = "make 'o $x.kea' && ninja"
    project:sh(both .. " && touch -d '-1 hour' keapack.lua assets assets/* *.kea",
      { K = shell.keapack })
    project:write { ["assets/" .. name] = "new" }:sh(both, { K = shell.keapack })
    check.equal({ project:ok("cat", "o $x.kea", name), (project:ok("cat", "n $x.kea", name)) },
      { "new", "new" }, name)
  end
end)
