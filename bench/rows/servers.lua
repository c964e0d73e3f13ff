-- Ten times the input, against the smaller project: watch, the editor and a team's cache.
local Folder = require "support.folder"
local Server = require "editor.server"
local data = require "data"
local json = require "dkjson"
local measure = require "measure"
local servers = require "team.servers"
local shell = require "support.shell"

local PROJECT = 'project { name = "game" }\nsku "all" { code = false, keep = "**" }\n'

---@param work string
---@param side fun(scale: integer): Side
local function compare(work, side)
  local many, few = measure.sides(3, side(10), side(1))
  measure.ratio(work, "s", many.seconds, few.seconds, 15)
end

---@return string dir with 10,000 assets for each of `scale`, a tenth of them below changing/
local function texts(scale)
  return data.scaled("texts", scale, function(write)
    for n = 1, 10000 * scale do
      write(("%s/%d/%d.txt"):format(n % 10 == 0 and "changing" or "still", n // 1000, n), n .. "\n")
    end
    return PROJECT
  end)
end

local watchers = {}
compare("watch, 10,000 saves in 100,000: a tenth", function(scale)
  local dir = texts(scale)
  shell.must("rm -rf build && : > events", { dir = dir })
  watchers[scale] = servers.spawn(("%s -C %s watch all --json >> %s"):format(data.keapack,
    shell.quote(dir), shell.quote(dir .. "/events")), dir .. "/log")
  servers.await("test -s " .. shell.quote(dir .. "/events"), dir .. "/log")
  -- A pause may divide the saves among updates, so the last file is one with a new name.
  return { dir = dir, before = "sleep 0.3", run = [[
    for file in assets/changing/*/*; do echo $$ > "$file"; done; echo > assets/last-$$
    until tail -c 4000000 events | grep -q "last-$$"; do sleep 0.01; done]] }
end)
for scale, watcher in pairs(watchers) do
  watcher:close()
  shell.must("rm -rf build assets/last-*", { dir = texts(scale) })
end

do
  local function start(scale)
    local dir = texts(scale)
    local names = shell.lines(shell.must("find * -type f", { dir = dir .. "/assets" }))
    shell.write(dir .. "/selection", json.encode { assets = names })
    for _, verb in ipairs { "set", "unset" } do
      shell.write(dir .. "/" .. verb,
        json.encode { action = "tag " .. verb, tags = { "k=1" }, assets = names })
    end
    return Server.start(setmetatable({ path = dir }, Folder))
  end
  local large <close> = start(10)
  local small <close> = start(1)
  local function requests(...)
    local list = { ... }
    return function(scale)
      local server, commands = scale == 1 and small or large, {}
      for index, request in ipairs(list) do
        commands[index] = ("curl -qfsS --noproxy '*' -o /dev/null -HExpect: %s%s")
          :format(server.address, request)
      end
      return { dir = server.folder.path, run = table.concat(commands, " && ") }
    end
  end
  compare("The editor lists 100,000 assets: a tenth", requests("catalog", "skus"))
  compare("  selects them all", requests "selection --data-binary @selection")
  compare("  tags and untags them all",
    requests("edit --data-binary @set", "edit --data-binary @unset"))
end

local server <close> = servers.nginx()
local function sharing(before)
  return function(scale)
    local dir = data.scaled("shared", scale, function(write)
      for n = 1, 100 * scale do write(n .. ".src", scale .. " " .. n) end
      -- The pause makes a result worth sharing.
      return PROJECT .. [[
cooker "slow" { run = { "sh", "-c", 'sleep 0.01; cp "$1" "$2"', "-", "{in}", "{out}" } }
import "*" { cook = "slow" }
]]
    end)
    return { dir = dir, before = "rm -rf build && " .. before:format(scale),
      run = ("KEAPACK_REMOTE=%s/%d %s --json pack all --explain > result.json")
        :format(server.url, scale, data.keapack) }
  end
end
compare("A team's cache takes 1,000 results: a tenth",
  sharing("rm -rf " .. shell.quote(server.folder.path) .. "/www/team/%d"))
compare("  gives them", sharing ": %d")
local traffic = json.decode(shell.read(sharing ":"(10).dir .. "/result.json")).remote
assert(traffic.hits == 1000, "the results were not fetched")
server:stop()
shell.must { "rm", "-rf", server.folder.path }
