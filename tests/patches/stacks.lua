-- Reading stacks of packs as a game does.
local Folder = require "support.folder"
local shell = require "support.shell"

local stacks = {}
local dumper

local function dump_command(paths)
  if not dumper then
    dumper = Folder.new().path .. "/dump"
    shell.must({ "gcc", "-fsanitize=address,undefined", "-Iruntime", "tests/patches/dump.c",
      shell.libkea, "-lgcov", "-lz", "-lzstd", "-o", dumper }, { dir = shell.root })
  end
  return { dumper, table.unpack(paths) }
end

-- All that libkea says about these files, mounted in order.
function stacks.dump(folder, paths)
  return folder:sh(dump_command(paths))
end

-- The same, or nil if libkea refuses one of them as made for another base.
function stacks.try_dump(folder, paths)
  local result = shell.run(dump_command(paths), { dir = folder.path })
  if result.err:find "was not made for" then return nil end
  assert(result.err == "", result.err)
  return result.out
end

-- Adds to `paths` the files of a result of `pack` that a game mounts itself: all but volumes.
function stacks.mount(paths, result)
  for _, file in ipairs(result.files) do
    if not file.path:find "%.%d+%.kea$" then paths[#paths + 1] = file.path end
  end
  return paths
end

-- Bytes that do not compress, from the seeded generator.
function stacks.noise(size)
  local words = {}
  for index = 1, (size + 7) // 8 do words[index] = ("<i8"):pack(math.random(0)) end
  return table.concat(words):sub(1, size)
end

return stacks
