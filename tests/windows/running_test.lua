-- Files that other programs have open, and kea_refresh in a Windows game.
local Watcher = require "watch.watcher"
local check = require "support.check"
local game = require "support.game"
local programs = require "windows.programs"

local ALL = 'sku "all" { code = false, keep = "**" }'
local PACK = "build/all/game.kea"

-- Call the result with a line for tests/windows/game.c. Declare it <close>.
local function play(folder)
  folder:sh "mkfifo .keys"
  local answers = programs.start(folder, "game", PACK .. " < .keys")
  local keys = assert(io.open(folder.path .. "/.keys", "r+"))
  return setmetatable({}, {
    __call = function(_, line)
      keys:write(line, "\n"):flush()
      return (assert(answers:read "l", "the game has ended"):gsub("\r", ""))
    end,
    __close = function()
      keys:write "quit\26":close()
      answers:close()
    end,
  })
end

check.test("a pack is replaced under a game that has it mapped", function()
  local folder = game.new({ ["a.txt"] = "one" }, ALL)
  folder:ok("pack", "all")
  do
    local ask <close> = play(folder)
    check.equal(ask "read a.txt", "one")
    for _, text in ipairs { "two", "three" } do
      local before = ask "read a.txt"
      folder:write { ["assets/a.txt"] = text }:ok("pack", "all")
      check.equal(ask "read a.txt", before)
      check.equal(ask "refresh a.txt", text)
    end
  end
  folder:write { ["assets/a.txt"] = "four" }:ok("pack", "all")
  check.lacks(folder:sh "ls -A build/all", ".tmp")
end)

check.test("a game follows watch through edits, new folders and a renamed one", function()
  local folder = game.new({ ["ui/deep/a.txt"] = "one" }, ALL)
  local watcher <close> = Watcher.start(folder, "all")
  watcher:next()
  check.lacks(watcher:said(), "poll")
  local ask <close> = play(folder)
  for _, step in ipairs {
    { "printf two > assets/ui/deep/a.txt", "ui/deep/a.txt", "two" },
    { "mkdir assets/new && printf b > assets/new/b.txt", "new/b.txt", "b" },
    { "mv assets/ui assets/hud", "hud/deep/a.txt", "two" },
    { "printf three > assets/hud/deep/a.txt", "hud/deep/a.txt", "three" },
    { "rm assets/new/b.txt", "new/b.txt", "" },
  } do
    watcher:after(step[1])
    while ask("refresh " .. step[2]) ~= step[3] do watcher:next() end
  end
end)

check.test("watch follows a file that the disk spells in another case", function()
  local folder = game.new({ ["a.txt"] = "a" }, ALL)
  folder:sh "mv keapack.lua Keapack.lua; mv assets Assets"
  local watcher <close> = Watcher.start(folder, "all")
  watcher:next()
  watcher:after "printf new > Assets/a.txt"
  watcher:await("a.txt", "new")
  watcher:after [[printf b > Assets/b.txt; sed -i 's/keep = "\*\*"/keep = "b.txt"/' Keapack.lua]]
  watcher:await("a.txt", nil)
end)

check.test("watch waits for a slow writer to close its file", function()
  local folder = game.new({ ["a.txt"] = "a" }, ALL)
  local watcher <close> = Watcher.start(folder, "all -o assets/game.kea")
  watcher:next()
  for _, name in ipairs { "a.txt", "new.txt" } do
    local writer <close> = programs.start(folder, "tool", "slow assets/" .. name)
    check.equal(watcher:next().changed, { name })
    check.equal(watcher:seen()[name], "half and half")
    writer:read "a"
  end
end)

check.test("a file that is held briefly is waited for, and a longer hold is an error", function()
  local folder = game.new({ ["a.txt"] = "one" }, ALL)
  folder:ok("pack", "all", "-o", "out/p.kea")
  do
    local scanner <close> = programs.start(folder, "tool", "scan out/p.kea 'out/*.tmp'")
    assert(scanner:read "l")
    folder:write { ["assets/a.txt"] = "two" }:ok("pack", "all", "-o", "out/p.kea")
  end
  do
    local scanner <close> = programs.start(folder, "tool", "scan out/p.kea done")
    assert(scanner:read "l")
    local said = folder:write { ["assets/a.txt"] = "three" }:run("pack", "all", "-o", "out/p.kea")
    folder:write { done = "" }
    check.contains(said.err, "out/p.kea: error: cannot replace: Another program has it open")
  end
  check.equal(folder:ok("cat", "out/p.kea", "a.txt"), "two")
  check.equal(folder:sh "ls -A out", "p.kea\n")
end)

check.test("runaway Lua is stopped in the C library too", function()
  for _, body in ipairs { "pcall(error)", 'long:find("y", 1, true)', "local _ = 1.5 .. ''" } do
    local folder = game.new({}, ('local long = ("x"):rep(2e7)\nwhile true do %s end'):format(body))
    check.contains(folder:sh 'KEAPACK_LUA_SECONDS=0.3 timeout 60 "$KEAPACK" find 2>&1; [ $? = 1 ]',
      "processor time")
  end
end)
