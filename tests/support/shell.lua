-- Running programs and touching files.
local shell = { root = os.getenv "KEAPACK_ROOT", keapack = os.getenv "KEAPACK" }

-- Under scripts/test-windows, the command that runs a Windows program. `shell.keapack` is then a
-- script that runs keapack.exe, and `shell.linux_keapack` is this system's own.
shell.wine = os.getenv "KEAPACK_WINE"
shell.linux_keapack = os.getenv "KEAPACK_LINUX" or shell.keapack

-- The runtime that was built with keapack. Link it with -lgcov, which scripts/coverage needs.
shell.libkea = shell.linux_keapack:gsub("[^/]*$", "libkea.a", 1)

function shell.quote(word)
  return "'" .. tostring(word):gsub("'", [['\'']]) .. "'"
end

function shell.read(path)
  local file <close> = assert(io.open(path, "rb"))
  return file:read "a"
end

function shell.exists(path)
  local file <close> = io.open(path, "rb")
  return file ~= nil
end

function shell.write(path, bytes)
  if not shell.exists(path:match "^(.*)/") then
    assert(os.execute("mkdir -p " .. shell.quote(path:match "^(.*)/")))
  end
  local file <close> = assert(io.open(path, "wb"))
  assert(file:write(bytes))
end

function shell.lines(text)
  local lines = {}
  for line in text:gmatch "[^\n]+" do lines[#lines + 1] = line end
  return lines
end

-- `command` is a list of words, or a line for the shell. Options: dir, env.
-- Returns { status, out, err, command }.
function shell.run(command, options)
  options = options or {}
  if type(command) == "table" then
    local words = {}
    for index, word in ipairs(command) do words[index] = shell.quote(word) end
    command = table.concat(words, " ")
  end
  local before = options.dir and "cd " .. shell.quote(options.dir) .. " || exit 127; " or ""
  for name, value in pairs(options.env or {}) do
    before = before .. "export " .. name .. "=" .. shell.quote(value) .. "; "
  end
  local errors = os.tmpname()
  local pipe = assert(io.popen(("exec 2>%s </dev/null; %s%s"):format(errors, before, command)))
  local out = pipe:read "a"
  local _, how, status = pipe:close()
  local err = shell.read(errors)
  os.remove(errors)
  return { status = how == "exit" and status or 128 + status, out = out, err = err,
           command = command }
end

-- Returns `result` if it has that exit status.
function shell.expect(status, result)
  if result.status ~= status then
    error(("%s\nexited with %d, not %d:\n%s%s"):format(result.command, result.status, status,
      result.out:sub(1, 3000), result.err:sub(1, 6000)), 2)
  end
  return result
end

-- Runs a command that must succeed, and returns its output.
function shell.must(command, options)
  return shell.expect(0, shell.run(command, options)).out
end

return shell
