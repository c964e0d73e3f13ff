-- A team's cache on nginx and a farm on Slurm, both on this machine, against cooking alone.
local Slurm = require "team.slurm"
local data = require "data"
local json = require "dkjson"
local measure = require "measure"
local servers = require "team.servers"
local shell = require "support.shell"

local EVERY, MOST_PIXELS = 4, 1 << 20
local TASKS, SLEEPERS, SLEEP = 64, 256, 10

-- Every so many of Flare's textures, in order of name. The few huge ones are left out, since the
-- time of one of those would be the time of the whole.
local function textures(every)
  return data.folder("team-textures-" .. every, function(dir)
    local count = 0
    for _, path in ipairs(shell.lines(
      shell.must "find /usr/share/games/flare/mods -name '*.png' | LC_ALL=C sort")) do
      local bytes = shell.read(path)
      local width, height = (">I4I4"):unpack(bytes, 17)
      if width * height <= MOST_PIXELS then
        count = count + 1
        if count % every == 0 then shell.write(("%s/assets/%d.png"):format(dir, count), bytes) end
      end
    end
    shell.write(dir .. "/keapack.lua", [[
require "keapack.cookers"
project { name = "game" }
import "*" { cook = "astc" }
sku "all" { code = false, keep = "*" }
]])
  end)
end

local function sleepers(count, seconds)
  return data.folder(("team-sleepers-%d-%g"):format(count, seconds), function(dir)
    for number = 1, count do
      shell.write(("%s/assets/%d.src"):format(dir, number), ("%04d"):format(number))
    end
    shell.write(dir .. "/keapack.lua", ([[
project { name = "game" }
cooker "sleep" { run = { "sh", "-c", 'sleep %g && cp "$1" "$2"', "-", "{in}", "{out}" } }
import "*" { cook = "sleep" }
sku "all" { code = false, keep = "*" }
]]):format(seconds))
  end)
end

local server <close> = servers.nginx()
local cluster <close> = Slurm.start(TASKS)

-- A pack in a fresh checkout. `cache` is a folder of the server.
local function side(dir, cache, options)
  local env = cache and ("KEAPACK_REMOTE=%s/%s SLURM_CONF=%s"):format(server.url, cache,
    shell.quote(cluster.env.SLURM_CONF)) or ""
  return { dir = dir, before = "rm -rf build",
    run = ("%s %s --json pack all --explain %s > result.json 2> said.txt"):format(env, data.keapack,
      options or "") }
end

-- The last pack's traffic. A warning would mean that it had fallen back on cooking here.
local function traffic(dir)
  local said = shell.read(dir .. "/said.txt")
  assert(not said:find "warning:", said)
  return json.decode(shell.read(dir .. "/result.json")).remote
end

local dir = textures(EVERY)
local count = #shell.lines(shell.must("ls assets", { dir = dir }))
local cold = measure.sides(1, side(dir, nil, "-j2"))
local pack = shell.read(dir .. "/build/all/game.kea")

local function check_all_fetched()
  assert(traffic(dir).misses == 0, "something was cooked here")
  assert(shell.read(dir .. "/build/all/game.kea") == pack, "the pack differs")
end

local farmed = measure.sides(1, side(dir, "textures", "--farm slurm --tasks 2"))
check_all_fetched()
server:requests()
local WARM_RUNS = 5
local warm = measure.sides(WARM_RUNS, side(dir, "textures", "-j2"))
check_all_fetched()
local bytes, reads = traffic(dir).bytes_fetched, #server:requests() / WARM_RUNS
measure.ratio(count .. " textures, a warm team's cache: cold", "s", warm.seconds, cold.seconds, 0.1)
measure.ratio("  two Slurm tasks: -j2", "s", farmed.seconds, cold.seconds, 1.25)

-- The cooking is brief here, so that its own noise does not hide the wait.
local few = sleepers(32, 0)
measure.sides(1, side(few, "few"))
local writes = #server:requests() / traffic(few).stored

local many = sleepers(SLEEPERS, SLEEP)
local simulated = measure.sides(1, side(many, "sleepers", "--farm slurm --tasks " .. TASKS))
assert(traffic(many).hits == SLEEPERS, "something was cooked here")
measure.ratio(("Simulation, %d sleeping tasks: the ideal"):format(TASKS), "s", simulated.seconds,
  SLEEPERS * SLEEP / TASKS, 1.25)

local function added_by_server(runs)
  local without, with = measure.sides(runs, side(few), side(few, "dead"))
  assert(shell.read(few .. "/said.txt"):find "warning: the team's cache", "the server answered")
  return math.max(with.seconds - without.seconds, 0)
end

-- The system still accepts connections for a process that is stopped.
server.folder:sh "kill -STOP $(cat nginx.pid)"
local has_run, silent = pcall(added_by_server, 1)
server.folder:sh "kill -CONT $(cat nginx.pid)"
assert(has_run, silent)
server:stop()
measure.amount("Added by a server that refuses connections", "s", added_by_server(3), 5)
measure.amount("  by one that never answers", "s", silent, 5)

print(("  %d results of %.1f kB each, %.2f MB in all; requests for each: %.1f to fetch, %.1f to \z
  cook and store"):format(count, bytes / count / 1e3, bytes / 1e6, reads / count, writes))
print(("  processor time: %.2f s to cook each MB, %.1f s to fetch and pack each GB"):format(
  cold.processor / bytes * 1e6, warm.processor / bytes * 1e9))

cluster:stop()
shell.must { "rm", "-rf", server.folder.path, cluster.folder.path }
