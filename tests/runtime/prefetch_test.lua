-- What kea_prefetch asks of the system, as strace shows it.
local check = require "support.check"
local game = require "support.game"
local shell = require "support.shell"

local PAGE, MOST_PER_HINT = tonumber(shell.must "getconf PAGESIZE"), 128 * 1024

local assets = { ["a.ref"] = "needs b\nneeds c.ref\nweak d\nneeds cut", cut = "cut",
  ["c.ref"] = "needs e\nneeds a.ref\nneeds g" }
for name, size in pairs { b = 300000, d = 300000, e = 1000, f = 300000, g = 200000 } do
  assets[name] = "<" .. name:rep(size) .. ">"
end
local folder = game.new(assets, [[
sku "whole" { code = false, keep = "**", omit = "cut", compression = "none" }
sku "split" { inherits = "whole", split = "700 kB" }]])
folder:ok("pack", "whole")
folder:ok("pack", "split")
folder:write { ["main.c"] = [[
#include "kea.h"
int main(int count, char **arguments)
{
    kea_pack *pack;
    kea_asset asset;
    return (count > 2 ? kea_open_appended(arguments[1], NULL, &pack)
                      : kea_open(arguments[1], NULL, &pack)) ||
           kea_find_name(pack, "a.ref", &asset) || kea_prefetch(pack, &asset, 1);
}
]] }
folder:write { appended = ("x"):rep(100001) .. folder:read "build/whole/game.kea" }

-- The hints, each with a file's path and a range of its bytes.
local function hints_of(arguments)
  folder:sh("strace -y -o calls -e trace=mmap,madvise,/fadvise ./main " .. arguments)
  local mappings, hints = {}, {}
  for line in folder:read("calls"):gmatch "[^\n]+" do
    local size, path, base = line:match "^mmap%(NULL, (%d+),.-<(.*)>, 0%) += (%w+)"
    local address, length = line:match "^madvise%((%w+), (%d+), MADV_WILLNEED%) += 0"
    local file, first, count = line:match "<(.*)>, (%d+), (%d+), POSIX_FADV_WILLNEED%) += 0"
    if size then mappings[#mappings + 1] = { path, tonumber(base), tonumber(size) } end
    for _, mapping in ipairs(address and mappings or {}) do
      local offset = tonumber(address) - mapping[2]
      if offset >= 0 and offset < mapping[3] then
        file, first, count = mapping[1], offset, length
      end
    end
    if file then
      hints[#hints + 1] = { path = file, first = tonumber(first), count = tonumber(count) }
    end
  end
  return hints
end

local function check_hints(arguments, count)
  local hints, asked = hints_of(arguments), ""
  for _, hint in ipairs(hints) do
    assert(hint.count <= MOST_PER_HINT and hint.first % PAGE == 0)
    asked = asked .. shell.read(hint.path):sub(hint.first + 1, hint.first + hint.count)
  end
  for _, name in ipairs { "a.ref", "b", "c.ref", "e", "g" } do
    assert(asked:find(assets[name], 1, true), name .. " is not asked for")
  end
  for _, name in ipairs { "d", "f" } do
    assert(not asked:find(name:rep(PAGE), 1, true), name .. " is asked for")
  end
  check.equal(#hints, count)
end

for _, flags in ipairs { "-std=c11", "-std=c11 -DKEA_NO_MMAP", "-std=gnu11" } do
  check.test("it asks for what is needed in joined ranges, with " .. flags, function()
    folder:sh(('gcc %s -Wall -Wextra -Werror -DKEA_NO_ZLIB -I"$RUNTIME" "$RUNTIME"/*.c main.c \z
      -o main'):format(flags), { RUNTIME = shell.root .. "/runtime" })
    -- From a.ref to c.ref takes three hints, e one, and g two.
    check_hints("build/whole/game.kea", 6)
    check_hints("build/split/game.kea", 6)
    check_hints("appended inside", 6)
  end)
end
