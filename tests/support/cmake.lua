-- CMake with the package of this checkout and the keapack under test, laid out as an install is.
local Folder = require "support.folder"
local shell = require "support.shell"

local cmake = {}

local prefix
function cmake.prefix()
  if not prefix then
    prefix = Folder.new()
    prefix:sh(([[mkdir -p bin share/keapack share/cmake/keapack && ln -s %s bin/keapack &&
      cp %s/build/generated/kea.[ch] share/keapack && cp %s/cmake/*.cmake share/cmake/keapack]])
      :format(shell.quote(shell.keapack), shell.quote(shell.root), shell.quote(shell.root)))
  end
  return prefix.path
end

-- `arguments` is shell text. Returns what CMake printed.
function cmake.configure(folder, arguments, wrapper)
  return folder:sh(("%s cmake -Dkeapack_DIR=%s %s 2>&1"):format(wrapper or "",
    shell.quote(cmake.prefix() .. "/share/cmake/keapack"), arguments))
end

-- Returns what a command that must fail printed, with CMake's line breaks undone.
function cmake.fails(folder, command)
  local result = shell.run(command, { dir = folder.path })
  assert(result.status ~= 0, command .. " should fail")
  return ((result.out .. result.err):gsub("%s+", " "))
end

function cmake.project(languages, body)
  return ("cmake_minimum_required(VERSION 3.20)\nproject(g %s)\nfind_package(keapack REQUIRED)\n%s")
    :format(languages, body)
end

return cmake
