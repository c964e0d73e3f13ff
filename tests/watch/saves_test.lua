-- `watch` follows files however they are changed.
local check = require "support.check"
local game = require "support.game"
local shell = require "support.shell"
local Watcher = require "watch.watcher"

local function project()
  return game.new(
    { ["main.ref"] = "all in/**", ["in/a"] = "a", ["in/sub/b"] = "b", c = "c", d = "d" },
    'sku "all" { code = false, keep = "main.ref", exclude = "d" }')
end

local function start(folder, words, before)
  local watcher = Watcher.start(folder, "all " .. (words or ""), before)
  check.equal(watcher:next().event, "packed")
  return watcher
end

check.test("each way of saving gives one update, of just that asset", function()
  local w <close> = start(project())
  for number, save in ipairs {
    "printf N > a", "printf N > a.tmp && mv a.tmp a", "printf N > .a.swp && mv .a.swp a",
    "mv a a~ && printf N > a && rm a~",
    -- Windows does not say when a file is closed, so there a pause ends the save.
    not shell.wine and "{ printf half; sleep 0.3; printf N; } > a" or nil,
  } do
    local event = w:after("cd assets/in && " .. save:gsub("N", number))
    -- On a busy machine, a step of the save may be seen by itself.
    if save:find "mv" then
      w:await("in/a", tostring(number))
    else
      check.equal(event.changed, { "in/a" })
    end
    check.equal(w:seen()["in/a"], (save:find "half" and "half" or "") .. number)
  end
end)

check.test("an error is said once, the game keeps what it had, and a save clears it", function()
  local w <close> = start(project())
  check.equal(w:after "printf 'needs c' > assets/main.ref".removed, { "in/a", "in/sub/b" })
  local failure = w:after "printf 'needs d' > assets/main.ref"
  check.equal({ failure.event, #failure.errors }, { "failed", 1 })
  w.folder:sh "printf new > assets/c && sleep 0.3"
  check.equal(w:seen(), { ["main.ref"] = "needs c", c = "c" })
  check.equal(w:after "printf 'needs c' > assets/main.ref".changed, { "c" })
  check.equal(select(2, w:said():gsub("which is barred", "")), 1)
end)

check.test("Lua, a file that it comes to require, and records are followed", function()
  local w <close> = start(project())
  check.equal(w:after [[echo 'require "lua.more"' >> keapack.lua]].event, "failed")
  w.folder:write { ["lua/more.lua"] = 'import "in/a" { needs = "c" }' }
  w:await("c", "c")
  w.folder:write { ["lua/more.lua"] = "" }
  w:await("c", nil)
  w.folder:ok("add", "in/a", "--needs", "c")
  w:await("c", "c")
end)

check.test("folders that are renamed, made and replaced are followed", function()
  local w <close> = start(project())
  for _, step in ipairs {
    { "mv in/sub in/moved", "in/moved/b", "b" }, { "printf 1 > in/moved/b", "in/moved/b", "1" },
    { "mkdir -p in/x/y && printf 2 > in/x/y/z", "in/x/y/z", "2" },
    { "cd .. && cp -r assets new && printf 3 > new/in/a && mv assets old && mv new assets",
      "in/a", "3" },
    { "printf 4 > in/x/y/z", "in/x/y/z", "4" },
  } do
    w.folder:sh("cd assets && " .. step[1])
    w:await(step[2], step[3])
  end
end)

check.test("a link's target is followed, wherever it lies and whenever it comes", function()
  local folder = project():write { ["far/file"] = "1", ["far/folder/e"] = "e", ["far/other"] = "o" }
  folder:sh "ln -s ../../far/file assets/in/link && ln -s ../../far/folder assets/in/folder"
  local w <close> = start(folder)
  for _, step in ipairs {
    { "printf 2 > far/new && mv far/new far/file", "in/link", "2" },
    { "printf 3 > far/folder/e", "in/folder/e", "3" },
    { "ln -sf ../../far/other assets/in/link", "in/link", "o" },
    { "printf 4 > far/other", "in/link", "4" },
    { "rm far/other && sleep 0.4 && printf 5 > far/other", "in/link", "5" },
  } do
    folder:sh(step[1])
    w:await(step[2], step[3])
  end
end)

check.test("the links and folders on the way to a link's target are followed too", function()
  local folder = project():write { ["one/x/y/f"] = "1", ["two/x/y/f"] = "2", ["new/y/f"] = "3" }
  folder:sh "ln -s one current && ln -s ../../current/x/y/f assets/in/link"
  local w <close> = start(folder)
  folder:sh "ln -sfn two current"
  w:await("in/link", "2")
  folder:sh "mv two/x old && mv new two/x"
  w:await("in/link", "3")
end)

check.test("a new file is not sent before its first bytes come", function()
  local w <close> = start(project())
  w:after "{ sleep 0.2; printf late; } > assets/in/new"
  check.equal(w:seen()["in/new"], "late")
  check.equal(w:after "printf 1 > assets/in/a".changed, { "in/a" })
end)

check.test("a checkout of thousands of files, and more events than the system can queue", function()
  local folder = project()
  folder:sh [[git init -q -b one && git add assets &&
    git -c user.name=t -c user.email=t@t commit -qm 1 &&
    git checkout -qb two && mkdir assets/in/many &&
    cd assets/in/many && seq 2000 | split -l 1 -da 4 &&
    git add . && git -c user.name=t -c user.email=t@t commit -qm 2 && git checkout -q one]]
  local w <close> = start(folder)
  folder:sh "git checkout -q two"
  w:await("in/many/x1999", "2000")
  w:signal "STOP"
  for number = 1, tonumber(shell.read "/proc/sys/fs/inotify/max_queued_events") do
    assert(io.open(folder.path .. "/assets/" .. (number % 2 == 0 and "c" or "d"), "a")):close()
  end
  folder:sh "mkdir assets/in/late && printf 1 > assets/in/late/f"
  w:signal "CONT"
  w:await("in/late/f", "1")
  folder:sh "printf 2 > assets/in/late/f"
  w:await("in/late/f", "2")
end)

local function check_polling(w, cause)
  check.equal(w:after "printf 1 > assets/in/sub/b".changed, { "in/sub/b" })
  w.folder:sh [[echo 'import "in/a" { needs = "c" }' >> keapack.lua]]
  w:await("c", "c")
  check.contains(w:said(), "by polling", cause)
end

check.test("with --poll it needs no events", function()
  local w <close> = start(project(), "--poll")
  check_polling(w, "--poll")
end)

check.test("it polls once the limit of watches is used up", function()
  -- The limit is that of a new user namespace, so no other program feels it.
  local limited = [[unshare -Ur sh -c 'echo 2 > /proc/sys/user/max_inotify_watches && exec "$@"' -]]
  if shell.run(limited .. " true").status ~= 0 then check.skip "there are no user namespaces" end
  local w <close> = start(project(), "", limited)
  check_polling(w, "max_user_watches")
end)

check.test("idle, it does not run at all", function()
  local w <close> = start(project())
  local function switches()
    return shell.must("sleep 0.5; cat /proc/" .. w.pid .. "/task/*/status | grep ^voluntary")
  end
  w:after "printf 1 > assets/in/a"
  local before, now = nil, switches()
  -- On Windows it waits ten seconds for its own log, which is in the project, to be closed.
  for _ = 1, 30 do
    if now ~= before then before, now = now, switches() end
  end
  check.equal(now, before)
end)
