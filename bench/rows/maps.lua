-- Roots from large maps. Each is a real linker's, with its rows for ordinary functions repeated.
local configurations = require "matrix.configurations"
local data = require "data"
local measure = require "measure"
local shell = require "support.shell"

local SIZE, ASSETS, FUNCTIONS = 250e6, 4000, 500
local DIALECTS = {
  { "GNU ld", "gcc.bfd" }, { "gold", "gcc.gold" }, { "lld", "gcc.lld" }, { "mold", "gcc.mold" },
  { "MinGW ld", "mingw.bfd" }, { "/map", "msvc-x64.map" }, { "/lldmap", "msvc-x64.lldmap" },
  { "ld64", "macho-arm64.ld64.lld" }, { "wasm-ld", "wasm.wasm-ld" },
}

local dir = data.folder("maps", function(dir)
  local source, table_rows = { '#include "assets.h"' }, {}
  for number = 1, ASSETS do
    shell.write(("%s/assets/sprite_%d.txt"):format(dir, number), "")
    table_rows[(number + 1) // 2] = ("&FILE_SPRITE_%d_TXT,"):format(number)
  end
  for number = 1, FUNCTIONS do
    source[#source + 1] = ("int engine_subsystem_update_%04d(int x) { return x + %d; }")
      :format(number, number)
    table_rows[#table_rows + 1] = ("engine_subsystem_update_%04d,"):format(number)
  end
  source[#source + 1] = "const void *volatile used[] = {" .. table.concat(table_rows, "\n") .. "};"
  source[#source + 1] = "volatile int at; int main(void) { return !used[at]; }\n"
  shell.write(dir .. "/main.c", table.concat(source, "\n"))
  shell.write(dir .. "/keapack.lua", 'project { name = "game" }\n')
  shell.must(data.keapack .. " ids -o ids", { dir = dir })
end)

shell.must { "cp", shell.root .. "/tests/matrix/game/libSystem.tbd", dir }

local function link(name)
  for _, each in ipairs(configurations) do
    if each.name == name .. ".O0.plain" then
      shell.must(("$CC -ffunction-sections -fdata-sections -Iids -c main.c -o main.o && \z
                   $CC -fdata-sections -c ids/assets_0.c -o ids.o && %s main.o ids.o %s")
        :format(each.linker.command, each.linker.strip),
        { dir = dir, env = { CC = each.toolchain.cc, OUT = "game.exe" } })
      return shell.read(dir .. "/game.exe.map")
    end
  end
  error("there is no configuration " .. name)
end

---The map, with the rows from one function's to another's repeated until it has SIZE bytes.
---@param map string
local function write_inflated(map)
  local first = assert(map:find "[^\n]*engine_subsystem_update_0100")
  local after = assert(map:find "[^\n]*engine_subsystem_update_0400")
  local rows = map:sub(math.min(first, after), math.max(first, after) - 1)
  local file <close> = assert(io.open(dir .. "/large.map", "wb"))
  assert(file:write(map:sub(1, first - 1)))
  for _ = 1, SIZE // #rows do assert(file:write(rows)) end
  assert(file:write(map:sub(first)))
end

for _, dialect in ipairs(DIALECTS) do
  write_inflated(link(dialect[2]))
  local ours, grep = measure.sides(7,
    { dir = dir, run = data.keapack .. " roots --map large.map > roots.txt" },
    { dir = dir, run = "grep -c FILE_ large.map > count.txt" })
  assert(#shell.lines(shell.read(dir .. "/roots.txt")) == ASSETS // 2, "wrong roots")
  measure.ratio("Roots from 250 MB, " .. dialect[1] .. ": grep", "s", ours.seconds, grep.seconds, 2)
  measure.amount("  memory", "MB", ours.megabytes, 64)
end
os.remove(dir .. "/large.map")
