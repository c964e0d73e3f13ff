-- `keapack watch --json`, running beside a test. Declare it <close>, so that it stops.
local Folder = require "support.folder"
local json = require "dkjson"
local shell = require "support.shell"

local Watcher = {}
Watcher.__index = Watcher

local player

-- `words` follow `watch`, and `before` comes ahead of keapack on its command line.
function Watcher.start(folder, words, before)
  local pipe = assert(io.popen(("cd %s && exec timeout 100 %s sh -c %s 2> .said"):format(
    shell.quote(folder.path), before or "",
    shell.quote('echo $$; exec "$KEAPACK" watch --json ' .. words))))
  return setmetatable({ folder = folder, pipe = pipe, pid = pipe:read "l" }, Watcher)
end

function Watcher:said()
  return self.folder:read ".said"
end

function Watcher:next()
  local line = self.pipe:read "l"
  local event = json.decode(line or error("watch has ended:\n" .. self:said(), 2))
  self.pack = self.pack or event.path
  return event
end

-- Runs a shell line, and returns the next event.
function Watcher:after(line)
  self.folder:sh(line)
  return self:next()
end

-- The bytes of each asset that a game would see now, by name.
function Watcher:seen()
  if not player then
    player = Folder.new().path .. "/player"
    shell.must({ "gcc", "-fsanitize=address,undefined", "-Iruntime", "tests/watch/player.c",
      shell.libkea, "-lgcov", "-lz", "-lzstd", "-o", player }, { dir = shell.root })
  end
  local assets = {}
  for name, bytes in self.folder:sh { player, self.pack }:gmatch "([^=\n]+)=([^\n]*)" do
    assets[name] = bytes
  end
  return assets
end

-- Takes events until the asset has these bytes, or is gone for nil.
function Watcher:await(name, bytes)
  while self:seen()[name] ~= bytes do self:next() end
end

-- Waits until the pack has the bytes of that file. A new pack of the same assets gives no event.
function Watcher:await_pack(path)
  self.folder:sh { "timeout", "30", "sh", "-c", 'until cmp -s "$0" "$1"; do sleep 0.05; done',
    self.pack, path }
end

function Watcher:signal(name)
  shell.must { "kill", "-" .. name, self.pid }
end

function Watcher:__close()
  shell.run { "kill", "-KILL", self.pid }
  self.pipe:close()
end

return Watcher
