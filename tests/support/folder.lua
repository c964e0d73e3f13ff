-- A scratch folder to run keapack in. scripts/test removes them all at the end.
local json = require "dkjson"
local shell = require "support.shell"
local wine = require "support.wine"

local Folder = {}
Folder.__index = Folder

-- `files` maps paths to contents.
function Folder.new(files)
  local path = shell.must("mktemp -d"):gsub("\n", "")
  return setmetatable({ path = path }, Folder):write(files or {})
end

-- A copy of a folder of the checkout, such as "examples/lantern", without what was built there.
function Folder.copy(source)
  local folder = Folder.new()
  folder:sh(("tar -C %s --exclude=./build -c . | tar -x"):format(
    shell.quote(shell.root .. "/" .. source)))
  return folder
end

function Folder:write(files)
  for name, bytes in pairs(files) do shell.write(self.path .. "/" .. name, bytes) end
  return self
end

function Folder:read(name)
  return shell.read(self.path .. "/" .. name)
end

function Folder:has(name)
  return shell.exists(self.path .. "/" .. name)
end

-- Any command, which must succeed. Returns its output.
function Folder:sh(command, env)
  wine.skip_if_linking(command)
  return shell.must(command, { dir = self.path, env = env })
end

-- keapack with these arguments. Returns { status, out, err }.
function Folder:run(...)
  return wine.skip_if_native(shell.run({ shell.keapack, ... }, { dir = self.path }))
end

-- The same where it must succeed. Returns standard output and standard error.
function Folder:ok(...)
  local result = shell.expect(0, self:run(...))
  return result.out, result.err
end

-- The same where it must exit with 1, or with 2. Both return standard error.
function Folder:fails(...)
  return shell.expect(1, self:run(...)).err
end

function Folder:misused(...)
  return shell.expect(2, self:run(...)).err
end

function Folder:lines(...)
  return shell.lines((self:ok(...)))
end

function Folder:json(...)
  local value, _, problem = json.decode((self:ok("--json", ...)))
  return assert(value, problem)
end

return Folder
