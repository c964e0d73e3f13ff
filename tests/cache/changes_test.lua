-- Each kind of change, alone: the pack follows it, and --explain names what was done again.
local check = require "support.check"
local media = require "types.media"
local studio = require "cache.studio"

local NEW, CHANGED = "it is new to the cache", "its file has changed"
local LUA = "the project's Lua, a record or a -D variable has changed"
local BUILT = "a file that it is built from has changed"

local function depends(name)
  return ("it depends on %s, which has changed"):format(name)
end

-- `change` may return options for `pack`. `work` is all that may be done again.
local function case(name, work, change)
  check.test(name, function()
    local folder = studio.new()
    folder:ok("pack", "all")
    local before = folder:read(studio.pack)
    local after, reasons = studio.check(folder, table.unpack { change(folder) })
    check.equal(after ~= before, true, "whether the pack changed")
    if type(work) == "function" then work(reasons) else check.equal(reasons, work) end
  end)
end

local function edit(path, old, new)
  return function(folder) studio.edit(folder, path, old, new) end
end

local function add(path, bytes)
  return function(folder) folder:write { [path] = bytes } end
end

-- A change to any Lua spoils every scan that Lua made.
local function rescanned(work)
  for _, name in ipairs { "main.ref", "main.level", "near/all.list" } do
    work["scanned " .. name] = LUA
  end
  return work
end

case("an edit that keeps size and mtime", { ["scanned main.ref"] = CHANGED,
  ["cooked main.ref"] = CHANGED, ["cooked two.txt"] = NEW }, function(folder)
  folder:sh "touch -r assets/main.ref time"
  studio.edit(folder, "assets/main.ref", "one.txt", "two.txt")
  folder:sh "touch -r time assets/main.ref"
end)

case("an older file put back", { ["cooked one.txt"] = CHANGED }, function(folder)
  folder:write { old = ("eno "):rep(50) }:sh "touch -d 2001-01-01 old && mv old assets/one.txt"
end)

case("two files of one size and time that swap names", {}, function(folder)
  folder:sh "cd assets/props && touch -r a.txt b.txt"
  folder:ok("pack", "all")
  folder:sh "cd assets/props && mv a.txt c && mv b.txt a.txt && mv c b.txt"
end)

case("a new file that a glob matches", { ["cooked props/c.txt"] = NEW },
  add("assets/props/c.txt", "c"))
case("a new file that is an earlier candidate", { ["cooked hd.txt"] = NEW },
  add("assets/hd.txt", "hd"))
case("a new file that a scanner looked for",
  { ["scanned main.level"] = depends "bonus.txt", ["cooked bonus.txt"] = NEW },
  add("assets/bonus.txt", "bonus"))
case("a new neighbour",
  { ["scanned near/all.list"] = depends "the list of its neighbours", ["cooked near/x"] = NEW },
  add("assets/near/x", "x"))
case("a deleted file", {}, function(folder) folder:sh "rm assets/props/b.txt" end)
case("a change to a file that a scanner opened",
  { ["scanned main.level"] = depends "table.txt", ["cooked tan.txt"] = NEW },
  edit("assets/table.txt", "red", "tan"))
case("a change to what a tag function reads", {}, edit("assets/b.card", "spades", "hearts"))

case("a changed scanner", rescanned { ["cooked two.txt"] = NEW },
  edit("keapack.lua", 'or "one.txt"', 'or "two.txt"'))
case("a changed required file", rescanned { ["cooked cat.txt"] = NEW },
  edit("words.lua", "bat.txt", "cat.txt"))
case("a changed -D", rescanned { ["cooked night.txt"] = NEW },
  function() return "-D", "SKY=night" end)
case("a changed rule", rescanned { ["cooked icon.tga"] = "its type, cut or options have changed" },
  edit("keapack.lua", "{ 0, 0 }", "{ 1, 0 }"))
case("a new record", { ["cooked two.txt"] = NEW },
  add("assets.kesa", "asset one.txt needs=two.txt\n"))
case("a changed codec", function(reasons)
  check.equal(reasons["cooked one.txt"], "it is new to this compression")
  check.equal(reasons["cooked t.tga#0"], "it is new to this compression")
end, edit("keapack.lua", "zlib", "zstd"))

case("a changed tileset under an unchanged map", function(reasons)
  check.equal(reasons["scanned main.tmx"], depends "t.tsx")
  check.equal(reasons["cooked main.tmx"], BUILT)
end, edit("assets/t.tsx", "t.tga", "u.tga"))
case("a tileset's changed image", function(reasons)
  check.equal(reasons["cooked t.tga#3"], CHANGED)
end, add("assets/t.tga", media.image(8, 8, media.area(1, 1, 8, 8))))

check.test("a deleted file that is still needed fails, until it is back", function()
  local folder = studio.new()
  folder:ok("pack", "all")
  for _, name in ipairs { "one.txt", "t.tsx" } do
    folder:sh("mv assets/" .. name .. " .")
    check.contains(folder:fails("pack", "all"), name)
    folder:sh("mv " .. name .. " assets")
  end
  check.equal(select(2, studio.check(folder)), {})
end)

check.test("edits of one size that follow a pack at once", function()
  local folder = studio.new()
  local printed = folder:sh [[for n in 1 2 3 4; do
    printf $n > assets/one.txt && "$KEAPACK" pack all > /dev/null && ln build/all/game.kea $n.kea
    done; for n in 1 2 3 4; do "$KEAPACK" cat $n.kea one.txt; done]]
  check.equal(printed, "1234")
end)

check.test("maps of the same bytes in two folders do not share a result", function()
  local folder = studio.new()
  folder:sh "cd assets && mkdir b && cp main.tmx t.tsx t.tga b"
  studio.edit(folder, "keapack.lua", '"*.tmx"', '"**.tmx"')
  folder:ok("pack", "all")
  studio.edit(folder, "keapack.lua", '"main.*"', '"b/main.tmx"')
  studio.check(folder)
end)
