-- What tests do differently under scripts/test-windows. Under scripts/test, none of it has effect.
local check = require "support.check"
local shell = require "support.shell"

local wine = {}

local LIST = "tests/not-on-windows.txt"

-- The reason that the list gives for a whole file, or for the test with that name in it.
function wine.reason_to_skip(path, name)
  if not shell.wine then return nil end
  for line in io.lines(shell.root .. "/" .. LIST) do
    local file, part, reason = line:match '^([^#%s]+)%s+"(.-)"%s+(.+)'
    if not file then file, reason = line:match "^([^#%s]+)%s+(.+)" end
    if file == path and (not part or name and name:find(part, 1, true)) then return reason end
  end
end

function wine.skip_if_listed(path, name)
  local reason = wine.reason_to_skip(path, name)
  if reason then check.skip(reason) end
end

-- Returns the result of a run, unless keapack.exe has asked for a program that only Linux has
-- here. tests/windows brings its own programs.
function wine.skip_if_native(result)
  if not shell.wine or wine.has_own_programs or result.status ~= 1 then return result end
  local program = result.err:match "the cooker '[^\n]*' runs '([^\n]*)', which is no"
  if program then check.skip(("its cooker, %s, is no Windows program"):format(program)) end
  if result.err:find "cannot find 'ninja'" then
    check.skip "`build` needs a compiler and a Ninja that run on Windows"
  end
  return result
end

-- Wine shows a Windows program a symbolic link as its target, or not at all.
function wine.skip_if_linking(command)
  if not shell.wine or wine.has_own_programs or type(command) ~= "string" then return end
  if command:find "%f[%w]ln %-s" or command:find "%f[%w]mkfifo " then
    check.skip "it makes a symbolic link or a FIFO, which Wine hides"
  end
end

-- The name, with `_` for each character that Windows allows in no file's name.
function wine.file_name(name)
  return shell.wine and name:gsub('[<>:"/|?*]', "_") or name
end

-- The Windows program that a C test is built into.
function wine.program(path)
  return shell.root .. "/build/windows/" .. path:gsub("%.c$", ".exe")
end

return wine
