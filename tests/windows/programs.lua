-- The Windows programs of this folder, each compiled when it is first needed.
local Folder = require "support.folder"
local shell = require "support.shell"
local wine = require "support.wine"

wine.has_own_programs = true

local programs = {}

local FLAGS = {
  tool = "-municode",
  game = "-Iruntime -Ibuild/windows/libraries/include build/windows/objects/runtime/*.o \z
          -Lbuild/windows/libraries/lib -static -lzstd -lz",
}
local built = {}

function programs.path(name)
  if not built[name] then
    built[name] = Folder.new().path .. "/" .. name .. ".exe"
    shell.must(("x86_64-w64-mingw32-gcc tests/windows/%s.c %s -o %s"):format(name, FLAGS[name],
      shell.quote(built[name])), { dir = shell.root })
  end
  return built[name]
end

-- An absolute path as Windows spells it.
function programs.native(path)
  return "Z:" .. path:gsub("/", "\\")
end

-- Starts one in the folder, with these words for the shell. Returns its output, to be closed.
function programs.start(folder, name, words)
  return assert(io.popen(("cd %s && exec timeout 100 %s %s %s"):format(shell.quote(folder.path),
    shell.quote(shell.wine), shell.quote(programs.path(name)), words)))
end

return programs
