-- The programs that tests take from conda-forge, each set in an environment below build/conda.
local shell = require "support.shell"

local PACKAGES = {
  apple = { "ld64_osx-64=956.6=llvm22*", "clang=22", "lld=22" },
  newest = { "gcc=16", "gxx=16", "clang=23", "mold=2", "binutils=2.46" },
  seaweedfs = { "seaweedfs" },
}

local conda = {}

local function folder(name)
  return shell.root .. "/build/conda/" .. name
end

-- Written last, so that an installation that was cut short or has other packages is redone.
local function receipt(name)
  return folder(name) .. "/packages.txt", table.concat(PACKAGES[name], "\n")
end

-- The folder of its programs, ending in a slash.
function conda.bin(name)
  return folder(name) .. "/bin/"
end

function conda.has(name)
  local path, text = receipt(name)
  return shell.exists(path) and shell.read(path) == text
end

-- Does nothing without micromamba.
function conda.install(name)
  if conda.has(name) or shell.run("command -v micromamba").status ~= 0 then return end
  io.stderr:write("Installing from conda-forge: ", table.concat(PACKAGES[name], " "), "\n")
  shell.must { "rm", "-rf", folder(name) }
  shell.must { "micromamba", "create", "--quiet", "--yes", "--override-channels", "--channel",
    "conda-forge", "--prefix", folder(name), table.unpack(PACKAGES[name]) }
  shell.write(receipt(name))
end

return conda
