-- Cooking on a real Slurm, and with `keapack work` alone.
local Folder = require "support.folder"
local Slurm = require "team.slurm"
local check = require "support.check"
local game = require "support.game"
local jobs = require "team.jobs"
local media = require "types.media"
local servers = require "team.servers"
local shell = require "support.shell"

local PACK, TOKEN = "build/all/game.kea", "a-secret-token"

-- The tests share it, and it stops with this process.
local cluster = Slurm.start()

-- It logs where it runs, and on the farm first runs the line that the test has left for it.
local COMPILER = [[#!/bin/sh
case $PWD in */keapack-*/.cooking/*) where=farm ;; *) where=here ;; esac
echo "$where $1 $PPID" >> "$NOTES/log"
env >> "$NOTES/environment"
[ $where = here ] || . "$NOTES/on-farm"
! grep -q broken "$1" || { echo "$1 is broken" >&2; exit 3; }
{ cat "$3" "$1"; sed -n 's/^include //p' "$1" | xargs -r cat; } > "$2"
]]

local LUA = [[
cooker "compile" {
  run = { "tools/compile", "{in}", "{out}", "tools/head" }, tools = "tools/head", ext = ".bin",
  env = { NOTES = %q },
}
scanner("**.src", function(text, asset)
  for name in text:gmatch "include (%%S+)" do asset:needs(name) end
end)
scanner("**.bin", function(text, asset)
  for name in text:gmatch "use (%%S+)" do asset:needs(name) end
end)
import "**.src" { cook = "compile" }
sku "all" { code = false, keep = "*" }
]]

local FOUR = { ["a.src"] = "a\n", ["b.src"] = "b\n", ["c.src"] = "c\n", ["d.src"] = "d\n" }

-- A project, and a server of its own.
local Team = {}
Team.__index = Team

function Team.new(assets, lua)
  local notes = Folder.new { log = "", ["on-farm"] = "", ["tmp/.keep"] = "" }
  local folder = game.new(assets, LUA:format(notes.path) .. (lua or ""))
  folder:write { ["tools/compile"] = COMPILER, ["tools/head"] = "head\n" }
  folder:sh "chmod +x tools/compile"
  local server = servers.nginx()
  return setmetatable({ folder = folder, notes = notes, server = server, env = {
    KEAPACK_REMOTE = server.url, KEAPACK_REMOTE_TOKEN = TOKEN, SLURM_CONF = cluster.env.SLURM_CONF,
    TMPDIR = notes.path .. "/tmp", KEAPACK = shell.keapack,
  } }, Team)
end

function Team:__close()
  self.server:stop()
end

function Team:run(status, ...)
  return shell.expect(status, shell.run({ "timeout", "60", shell.keapack, ... },
    { dir = self.folder.path, env = self.env }))
end

function Team:farm(status, ...)
  return self:run(status, "pack", "all", "--farm", "slurm", ...)
end

-- The files cooked since the last call, sorted: `farm`, `here`, and `tasks` by process.
function Team:cooked()
  local found, by_process = { farm = {}, here = {}, tasks = {} }, {}
  local log = self.notes:sh "LC_ALL=C sort log; : > log"
  for where, name, process in log:gmatch "(%a+) (.-) (%d+)\n" do
    table.insert(found[where], name)
    by_process[process] = (by_process[process] and by_process[process] .. " " or "") .. name
  end
  for _, names in pairs(by_process) do table.insert(found.tasks, names) end
  table.sort(found.tasks)
  return found
end

-- The pack must be the one that cooking here gives, with no cache.
function Team:check_pack()
  self.folder:sh "rm -rf alone"
  self.folder:ok("-B", "alone", "pack", "all")
  assert(self.folder:read(PACK) == self.folder:read "alone/all/game.kea", "the packs differ")
  self:cooked()
end

local function await(command)
  servers.await("export SLURM_CONF=" .. shell.quote(cluster.env.SLURM_CONF) .. "; " .. command,
    cluster.folder.path .. "/slurmctld.log")
end

local function await_empty_queue()
  await '[ -z "$(squeue -h)" ]'
end

local function count(text, part)
  return select(2, text:gsub(part, ""))
end

check.test("local, farmed and cached packs are equal, after further rounds", function()
  local team <close> = Team.new({
    ["a.src"] = "include parts/shared.inc\nuse later/e.src\n",
    ["b $'x.src"] = "include parts/shared.inc\n",
    ["parts/shared.inc"] = "shared\n", ["later/e.src"] = "e\n", ["later/unused.src"] = "unused\n",
    ["i.tga"] = media.sheet(8, 8),
  }, [[
    cooker "copy" { run = { "cp", "{in}", "{out}" }, version = { "cp", "--version" } }
    import "later/*.src" { cook = { "copy", "compile" } }
    import "*.tga" { type = "bitmap" }
    atlas "world" { from = "*.tga", cook = "compile" }
  ]])
  local said = team:farm(0, "--partition", "night", "--farm-option=--comment=a $b", "--explain").err
  check.lacks(said, "warning")
  check.contains(said, " 0 stored")
  local cooked = team:cooked()
  check.equal({ #cooked.farm, cooked.here }, { 4, {} })
  check.contains(table.concat(cooked.farm, " "), "a.src b $'x.src later/e.src world")
  team:check_pack()
  check.equal(cluster:sh "squeue -h -t all -p night -o '%k' | sort -u", "a $b\n")
  check.equal(cluster:sh "squeue -h -t all -p night -o '%F' | sort -u | wc -l", "4\n")

  local sent = {}
  for _, request in ipairs(team.server:requests()) do
    if request.method == "PUT" and request.path:find "/cas/" then
      assert(not sent[request.path], "sent twice: " .. request.path)
      sent[request.path] = true
    end
  end
  check.equal(shell.run({ "grep", "-rl", TOKEN, team.server.folder.path, team.notes.path }).out, "")
  check.lacks(team.notes:read "environment", "KEAPACK_", "SLURM")

  team.folder:sh "rm -r build"
  team:farm(0, "--partition", "absent")
  check.equal(team:cooked().tasks, {})
  team:check_pack()
  check.equal(team.notes:sh "ls tmp", "")
end)

check.test("build passes the options on, and an edit needs no commit", function()
  local team <close> = Team.new(FOUR)
  team:run(0, "build")
  team:cooked()
  team.folder:write { ["assets/a.src"] = "new\n", ["assets/b.src"] = "newer\n" }
  team:run(0, "build", "--farm", "slurm", "--tasks", "1", "--farm-option", "--comment=it's $x")
  check.equal(team:cooked(), { farm = { "a.src", "b.src" }, here = {}, tasks = { "a.src b.src" } })
  check.contains(cluster:sh "squeue -h -t all -o %k", "it's $x\n")
  team:check_pack()
end)

check.test("a killed task's work is done again, and its finished work is not", function()
  local team <close> = Team.new(FOUR)
  team.notes:write { ["on-farm"] = [[
    [ $1 = c.src ] && mkdir "$NOTES/killed" && kill -9 $PPID
    [ $1 = d.src ] && mkdir "$NOTES/cancelled" && kill $PPID && sleep 60
  ]] }
  -- A terminal shows progress sooner than a log does.
  local shown = team.folder:sh([[TERM=xterm timeout 60 \
    script -qec '"$KEAPACK" pack all --farm slurm --tasks 2' /dev/null < /dev/null]], team.env)
  assert(shown:find "cooking on the farm [1-4]%D+4", shown)
  check.lacks(shown, "warning")
  local cooked = team:cooked()
  check.equal(cooked.farm, { "a.src", "b.src", "c.src", "c.src", "d.src", "d.src" })
  check.equal(cooked.here, {})
  team:check_pack()
end)

check.test("work that kills every task is cooked here in the end", function()
  local team <close> = Team.new { ["a.src"] = "a\n" }
  team.notes:write { ["on-farm"] = "kill -9 $PPID\n" }
  check.contains(team:farm(0).err, "warning: the farm left 1 run undone")
  local cooked = team:cooked()
  check.equal({ #cooked.farm, cooked.here }, { 3, { "a.src" } })
  team:check_pack()
end)

check.test("a cooker's failure reads as it does locally, and is not kept", function()
  local team <close> = Team.new { ["a.src"] = "a\n", ["b.src"] = "broken\n" }
  local errors = team:farm(1).err:gsub("cooking on the farm [^\n]*\n", "")
  check.contains(errors, "b.src is broken")
  check.equal(team:cooked().here, { "b.src" })
  check.equal(errors, team.folder:fails("pack", "all"))
  team.folder:sh "rm -r build"
  team:cooked()
  team:run(1, "pack", "all")
  check.equal(team:cooked().here, { "b.src" })
end)

check.test("a task refuses a tool that differs, and a failure on the farm alone warns", function()
  local tool = Folder.new { number = "1\n",
    version = '#!/bin/sh\ncat "${0%/*}/number"; echo 2 > "${0%/*}/number"\n' }
  tool:sh "chmod +x version"
  local team <close> = Team.new({ ["a.src"] = "a\n", ["b.src"] = "b\n" }, ([[
    cooker "copy" { run = { "cp", "{in}", "{out}" }, version = { %q } }
    import "b.src" { cook = "copy" }]]):format(tool.path .. "/version"))
  team.notes:write { ["on-farm"] = "echo no licence; exit 1\n" }
  local errors = team:farm(0).err
  check.contains(errors, "refused work", "the tool of the cooker 'copy' differs",
    "failed on the farm, but not on this machine", "no licence")
  check.equal(count(errors, "warning:"), 2)
  team:check_pack()
end)

check.test("a server that fails in mid-run costs one warning", function()
  local team <close> = Team.new(FOUR)
  team.notes:write { ["on-farm"] = ('[ $1 != c.src ] || { kill "$(cat %s)"; sleep 60; }\n')
    :format(shell.quote(team.server.folder.path .. "/nginx.pid")) }
  check.equal(count(team:farm(0, "--tasks", "1").err, "warning:"), 1)
  assert(#team:cooked().here >= 2)
  team:check_pack()
  await_empty_queue()
end)

check.test("Ctrl-C cancels the job, whose script has no credentials", function()
  for _, command in ipairs { "pack all", "build" } do
    local team <close> = Team.new(FOUR)
    team.notes:write { ["on-farm"] = "sleep 60\n" }
    local result = shell.run([[
      env --default-signal=INT "$KEAPACK" ]] .. command .. [[ --farm slurm &
      timeout 30 sh -c 'until [ -s "$TMPDIR/../log" ]; do sleep 0.1; done'
      scontrol write batch_script "$(squeue -h -t R -o %A | head -n 1)" -
      kill -INT $!; wait $!]], { dir = team.folder.path, env = team.env })
    check.equal(result.status, 130, result.err)
    check.contains(result.out, " work ", "--task")
    check.lacks(result.out, TOKEN, team.server.url)
    await_empty_queue()
    check.equal({ team:cooked().here, team.folder:has(PACK), team.notes:sh "ls tmp" },
      { {}, false, "" })
  end
end)

check.test("without a cluster or a cache to write, the error says so", function()
  local team <close> = Team.new(FOUR)
  check.contains(team:farm(1, "--partition", "absent").err, "no Slurm cluster took the job",
    "invalid partition")
  team.notes:write { ["down.conf"] = cluster.folder:read "slurm.conf"
    :gsub("SlurmctldPort=%d+", "MessageTimeout=1\nSlurmctldPort=" .. servers.free_port()) }
  team.env.SLURM_CONF = team.notes.path .. "/down.conf"
  check.contains(team:farm(1).err, "no Slurm cluster took the job", "Unable to contact")
  check.contains(shell.expect(1, shell.run('PATH=/none "$KEAPACK" build --farm slurm',
    { dir = team.folder.path, env = team.env })).err, "'sbatch' is not installed")
  team.env.KEAPACK_REMOTE_READ_ONLY = "1"
  check.contains(team:farm(1).err, "read-only")
  team.env = {}
  check.contains(team:farm(1).err, "KEAPACK_REMOTE is not set")
  check.contains(team:run(1, "work", ("0"):rep(32)).err, "KEAPACK_REMOTE is not set")
  check.equal(team:cooked().tasks, {})
  for words, message in pairs {
    ["pack all --farm pbs"] = "takes 'slurm'", ["build --tasks 2"] = "needs --farm",
    ["pack all --farm slurm --tasks 0"] = "from 1 to", ["work job"] = "not the name of a job",
    ["pack all --farm slurm --farm-option x"] = "one word",
    ["pack all --farm slurm --farm-option --wait"] = "takes no '--wait'",
    ["pack all --farm slurm --print-job"] = "cannot go with",
    ["work " .. ("0"):rep(32) .. " --task 3/2"] = "takes I/N",
  } do
    check.contains(shell.expect(2, shell.run(shell.quote(shell.keapack) .. " " .. words,
      { dir = team.folder.path })).err, message)
  end
end)

check.test("the manual's CI steps work, and spread the work by cost", function()
  local team <close> = Team.new { ["a.src"] = "a\n", ["b.src"] = "b\n", ["c.src"] = "c\n",
    ["d.src"] = "d\n", ["e.src"] = "e\n", ["f.src"] = "f\n", ["large.src"] = ("x"):rep(500000) }
  local steps = {}
  for step in shell.read(shell.root .. "/docs/team.md"):gmatch "run: ([^\n]*)" do
    steps[#steps + 1] = step:gsub("master", "all")
  end
  team.env.PATH = shell.keapack:match "^(.*)/" .. ":" .. os.getenv "PATH"
  team.env.GITHUB_OUTPUT = team.notes.path .. "/output"
  local function run_matrix()
    team.notes:write { output = "" }
    team.folder:sh(steps[1], team.env)
    local name = team.notes:read "output":match "^job=(%x+)\n$"
    for task = 1, 4 do
      Folder.new():sh(steps[2]:gsub("%${{ (%S+) }}",
        { ["needs.plan.outputs.job"] = name, ["matrix.task"] = task }), team.env)
    end
    return name
  end
  local name = run_matrix()
  assert(not team.folder:has(PACK))
  check.equal(team:cooked().tasks, { "a.src d.src", "b.src e.src", "c.src f.src", "large.src" })
  check.equal(team:run(0, "work", name, "--task", "0/2").out, "6 results in the team's cache\n")
  team.folder:sh "rm -r build"
  team.folder:sh(steps[3], team.env)
  run_matrix()
  check.equal(team:cooked().tasks, {})
  team:check_pack()
end)

check.test("a tool beside the project, or named by its full path, goes with the job", function()
  local team <close> = Team.new({ ["a.src"] = "a\n" })
  local beside = Folder.new { head = "beside\n" }
  team.folder:write { ["keapack.lua"] = team.folder:read "keapack.lua"
    :gsub('"tools/compile"', ("%q"):format(team.folder.path .. "/tools/compile"))
    :gsub("tools/head", "../" .. beside.path:match "[^/]*$" .. "/head") }
  local name = team:run(0, "pack", "all", "--print-job").out:match "%x+"
  team.folder:sh { "mv", "tools", "away" }
  beside:sh "mv head away"
  team:run(0, "work", name)
  team.folder:sh "mv away tools"
  beside:sh "mv away head"
  team:run(0, "pack", "all")
  check.equal(team:cooked().here, {})
  team:check_pack()
end)

check.test("a tool sees the same files of the project on a task as here", function()
  local team <close> = Team.new({ ["a.txt"] = "a", ["a.src"] = "a\n" }, [[
    cooker "c" { run = { "tools/peek", "{in}", "{out}" }, tools = "tools/lib" }
    import "a.txt" { cook = "c" }]])
  team.folder:write { ["tools/lib/deep/1"] = "1", ["tools/unlisted"] = "U", ["tools/peek"] =
    '#!/bin/sh\ncat "${0%/*}/unlisted" "${0%/*}/lib/deep/1" "$1" > "$2"; exit 0\n' }
  team.folder:sh "chmod +x tools/peek"
  local name = team:run(0, "pack", "all", "--print-job").out:match "%x+"
  check.equal(team:run(0, "work", name).out, "2 results in the team's cache\n")
  team:run(0, "pack", "all")
  check.equal(team.folder:ok("cat", PACK, "a.txt"), "1a")
  team:check_pack()
end)

check.test("an input that is damaged on the server is sent again with the next job", function()
  local team <close> = Team.new { ["a.src"] = "right\n" }
  local function work(status)
    return team:run(status, "work", team:run(0, "pack", "all", "--print-job").out:match "%x+")
  end
  team:run(0, "pack", "all", "--print-job")
  team.server.folder:sh 'echo wrong > "$(grep -rlx right .)"'
  check.contains(work(1).err, "cannot fetch 'a.src'")
  work(0)
  team:run(0, "pack", "all")
  check.equal(team:cooked().here, {})
  team:check_pack()
end)

check.test("a result is not shared once a file in `tools` has become executable", function()
  local team <close> = Team.new { ["a.src"] = "a\n" }
  team:run(0, "pack", "all")
  team:cooked()
  team.folder:sh "chmod +x tools/head"
  team:run(0, "work", team:run(0, "pack", "all", "--print-job").out:match "%x+")
  check.equal(team:cooked().farm, { "a.src" })
end)

check.test("--cook-twice finds a result that differs on the farm", function()
  local team <close> = Team.new { ["a.src"] = "a\n" }
  team.folder:write { ["tools/compile"] = COMPILER .. 'echo $where >> "$2"\n' }
  team.folder:sh "chmod +x tools/compile"
  check.contains(team:farm(1, "--cook-twice").err, "two different results for 'a.src'")
  assert(not team.folder:has(PACK))
end)

check.test("a job is refused for its version, damage, or a name that leaves its folder", function()
  local team <close> = Team.new {}
  local function refusal(bytes)
    return team:run(1, "work", jobs.store(team.server, bytes)).err
  end
  check.contains(team:run(1, "work", ("0"):rep(32)).err, "has no job")
  check.contains(refusal(jobs.sample {}), "the tool of the cooker 'copy' differs")
  check.contains(refusal((jobs.sample {}:gsub("job 1", "job 2"))), "in a format that")
  check.contains(refusal(jobs.sample {}:sub(1, -2)), "cut off")
  for _, names in ipairs { { tool = "../t" }, { input = team.notes.path .. "/tmp/a" },
                           { ingredient = "a/../../b" }, { ext = "/../../c" } } do
    check.contains(refusal(jobs.sample(names)), "no name for a file in its folder")
  end
  check.equal(team.notes:sh "ls tmp", "")
end)
