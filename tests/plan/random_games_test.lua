-- Generates games, builds them with real toolchains, and compares each pack with a closure that is
-- worked out here.
local check = require "support.check"
local game = require "support.game"

local ASSETS, FUNCTIONS, TABLES = 60, 14, 6

local function name_of(asset) return ("d%d/a%02d.ref"):format(asset % 3, asset) end
local function symbol_of(asset) return ("FILE_D%d_A%02d_REF"):format(asset % 3, asset) end

local function some(most, count)
  local picked = {}
  for index = 1, math.random(0, most) do picked[index] = math.random(count) end
  return picked
end

local function generate(seed)
  math.randomseed(seed)
  local model = { assets = {}, functions = {}, tables = {} }
  for asset = 1, ASSETS do
    model.assets[asset] = { needs = some(math.random(2), ASSETS), weak = some(1, ASSETS) }
  end
  for index = 1, TABLES do model.tables[index] = { math.random(ASSETS), math.random(ASSETS) } end
  for index = 1, FUNCTIONS do
    model.functions[index] = { ids = some(2, ASSETS), weak = some(1, ASSETS),
      never = some(1, ASSETS), tables = some(1, TABLES), calls = some(2, FUNCTIONS) }
  end
  -- The first function is live and leads into a cycle of assets.
  local first, second = math.random(ASSETS), math.random(ASSETS)
  table.insert(model.functions[1].ids, first)
  table.insert(model.functions[1].tables, 1)
  table.insert(model.functions[1].calls, 2)
  table.insert(model.assets[first].needs, second)
  table.insert(model.assets[second].needs, first)
  return model
end

local function closure(model)
  local called, shipped = {}, {}
  local function ship(asset)
    if shipped[asset] then return end
    shipped[asset] = true
    for _, needed in ipairs(model.assets[asset].needs) do ship(needed) end
  end
  local function call(index)
    if called[index] then return end
    called[index] = true
    local body = model.functions[index]
    for _, asset in ipairs(body.ids) do ship(asset) end
    for _, used in ipairs(body.tables) do
      for _, asset in ipairs(model.tables[used]) do ship(asset) end
    end
    for _, callee in ipairs(body.calls) do call(callee) end
  end
  call(1)
  local names = {}
  for asset in pairs(shipped) do names[#names + 1] = name_of(asset) end
  table.sort(names)
  return names
end

local function each(list, format, convert)
  local text = ""
  for _, item in ipairs(list) do text = text .. format:format(convert and convert(item) or item) end
  return text
end

-- When run, the game loads every ID that it can reach, and fails if one is absent.
local function write_sources(model)
  local header = [[
#include "assets.h"
#include "kea.h"
extern volatile int zero;
void load(const AssetID *id);
void probe(const WeakAssetID *id);
]]
  local parts = { "", "", "" }
  for index, ids in ipairs(model.tables) do
    header = header .. ("extern const AssetID *const table%d[2];\n"):format(index)
    parts[index % 3 + 1] = parts[index % 3 + 1]
      .. ("const AssetID *const table%d[2] = {%s};\n"):format(index, each(ids, "&%s, ", symbol_of))
  end
  for index, body in ipairs(model.functions) do
    header = header .. ("void f%d(void);\n"):format(index)
    parts[index % 3 + 1] = parts[index % 3 + 1]
      .. ("void f%d(void) { static volatile int seen; if (seen++) return;\n"):format(index)
      .. each(body.ids, "load(&%s);\n", symbol_of)
      .. each(body.weak, "probe(&WEAK_%s);\n", symbol_of)
      .. each(body.never, "if (0) load(&%s);\n", symbol_of)
      .. each(body.tables, "for (int i = 0; i < 2; i++) load(table%d[i + zero]);\n")
      .. each(body.calls, "f%d();\n") .. "}\n"
  end
  local files = { ["src/game.h"] = header, ["src/main.c"] = [[
#include "game.h"
volatile int zero;
static kea_pack *pack;
static kea_asset asset;
static int absent;
void load(const AssetID *id) { absent += kea_get(pack, id, &asset) != KEA_OK; }
void probe(const WeakAssetID *id) { kea_probe(pack, id, &asset); }
int main(int count, char **words) {
  if (count != 2 || kea_open(words[1], 0, &pack)) return 2;
  f1();
  return absent != 0;
}
]] }
  for index, part in ipairs(parts) do
    files["src/part" .. index .. ".c"] = '#include "game.h"\n' .. part
  end
  return files
end

local toolchains = {
  { "gcc", "-O0", "bfd" }, { "gcc", "-O2", "gold" }, { "gcc", "-O2 -flto", "bfd" },
  { "gcc", "-O2 -flto", "mold" }, { "clang-19", "-O0", "mold" }, { "clang-19", "-O2", "bfd" },
  { "clang-19", "-O2 -flto", "lld" }, { "clang-19", "-O2 -flto=thin", "lld" },
}

for seed, toolchain in ipairs(toolchains) do
  local compiler, flags, linker = table.unpack(toolchain)
  check.test(("%s %s with %s ships exactly the closure"):format(compiler, flags, linker), function()
    local quoted = flags:gsub("%S+", '"%0",')
    local folder = game.new({}, ([[
      game { sources = "src/*.c", cc = %q, cflags = { %s }, ldflags = { %s "-fuse-ld=%s" } }
      sku "s" {}]]):format(compiler, quoted, quoted, linker))
    -- Later rounds rebuild in place, so anything stale would show too.
    for round = 1, 3 do
      local model = generate(seed * 100 + round)
      for asset, refs in ipairs(model.assets) do
        folder:write { ["assets/" .. name_of(asset)] =
          each(refs.needs, "needs %s\n", name_of) .. each(refs.weak, "weak %s\n", name_of) }
      end
      folder:write(write_sources(model)):ok("build", "--strict")
      local expected = closure(model)
      assert(#expected < ASSETS, "nothing to leave out")
      check.equal(folder:lines("ls", "build/s/game.kea"), expected, "round " .. round)
      folder:sh "build/s/game build/s/game.kea"
    end
  end)
end
