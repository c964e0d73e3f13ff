-- The projects that are measured. Each is made once, under build/bench.
local measure = require "measure"
local media = require "types.media"
local shell = require "support.shell"

local data = { keapack = shell.quote(shell.keapack) }

---@param name string
---@param make fun(dir: string)
---@return string dir
function data.folder(name, make)
  local dir = shell.root .. "/build/bench/" .. name
  if not shell.exists(dir .. "/made") then
    shell.must(("rm -rf %s && mkdir -p %s"):format(shell.quote(dir), shell.quote(dir)))
    make(dir)
    shell.write(dir .. "/made", "")
  end
  return dir
end

---@param path string
---@return number
function data.megabytes(path)
  local file <close> = assert(io.open(path, "rb"))
  return file:seek "end" / 1e6
end

---A project for a row that compares two sizes.
---@param name string
---@param scale integer
---@param make fun(write: fun(file: string, bytes: string)): string writes assets, and gives the Lua
---@return string dir
function data.scaled(name, scale, make)
  return data.folder(("growth-%s-%d"):format(name, scale), function(dir)
    local is_made = {}
    shell.write(dir .. "/keapack.lua", make(function(file, bytes)
      local path = dir .. "/assets/" .. file
      local folder = path:match "^.*/"
      is_made[folder] = is_made[folder] or shell.must { "mkdir", "-p", folder }
      shell.write(path, bytes)
    end))
  end)
end

---A TGA file of one colour.
---@param colour integer
---@param width integer
---@param height integer
---@return string
function data.image(colour, width, height)
  return media.image(width, height, ("<I3B"):pack(colour, 255):rep(width * height))
end

local WHOLE_GAME = [[
project { name = "game", allow_missing = "**" }
sku "zlib" { code = false, keep = "**" }
sku "zstd" { inherits = "zlib", compression = "zstd" }
sku "again" { inherits = "zlib" }
]]

data.games = { "Flare", "Wesnoth" }
local INSTALLED = { Flare = "/usr/share/games/flare", Wesnoth = "/usr/share/games/wesnoth/1.16" }

---A copy of a real game's data, with the stock scanners on.
---@param name string one of data.games
---@return string dir
function data.game(name)
  return data.folder(name, function(dir)
    shell.must { "cp", "-r", INSTALLED[name], dir .. "/assets" }
    -- The links lead to other packages' fonts, which may not be installed.
    shell.must { "find", dir .. "/assets", "-type", "l", "-delete" }
    shell.write(dir .. "/keapack.lua", WHOLE_GAME)
  end)
end

local GRAPH = [[
project { name = "game" }
import "{zone}/{room}/{kind}_*" {}
scanner("**.level", function(text, asset)
  for name in text:gmatch 'use "(.-)"' do asset:needs(name) end
end)
sku "all" { code = false, keep = "z000/r00/level_0.level", compression = "zstd" }
]]

---Levels that lead to one another and use all the other files; see generate.c.
---@param count integer
---@return string dir
function data.graph(count)
  return data.folder("graph-" .. count, function(dir)
    shell.must({ measure.programs .. "/generate", dir .. "/assets", count })
    shell.write(dir .. "/keapack.lua", GRAPH)
  end)
end

return data
