-- On random projects, what `why` says would go is compared with what does go from the pack.
local check = require "support.check"
local game = require "support.game"

local ASSETS, LEAVES = 9, 6
local SIZES_AT = 25 -- the header's file size, then the offset of the data

local function generate(seed)
  math.randomseed(seed)
  local names, needs = {}, {}
  for index = 1, ASSETS + LEAVES do
    names[index] = index <= ASSETS and index .. ".ref" or index .. ".bin"
  end
  for index = 1, ASSETS do
    local list = { names[index + 1] }
    for at = math.random(2), 2 do list[at] = names[math.random(#names)] end
    list[#list + 1] = names[ASSETS + math.random(LEAVES)]
    needs[names[index]] = list
  end
  local keep = { "1.ref", "3.ref", "3*", math.random(4, 9) .. "*" }
  return { names = names, needs = needs, keep = keep }
end

-- A dropped reference is blanked rather than deleted, so that its file keeps its size. Leaves come
-- in three contents, so some share their bytes.
local function files_of(model, from, to)
  local files = {}
  for index, name in ipairs(model.names) do
    local text = model.needs[name] and name .. "\n" or ("x"):rep(100 << index % 3)
    for _, needed in ipairs(model.needs[name] or {}) do
      text = text .. (name == from and needed == to and "skips " or "needs ") .. needed .. "\n"
    end
    files[name] = text
  end
  return files
end

local function sku(name, keep, omit)
  return ('sku "%s" { code = false, compression = "none", keep = { "%s" }, omit = { %s } }\n')
    :format(name, table.concat(keep, '", "'), omit and ("%q"):format(omit) or "")
end

-- The size of the data, by the pack's own header.
local function measure(folder, name)
  local packed = folder:json("pack", name)
  local size, data = ("<I8I8"):unpack(folder:read(packed.path), SIZES_AT)
  return { bytes = size - data, assets = packed.assets }
end

local function freed(before, after)
  return { bytes = before.bytes - after.bytes, assets = before.assets - after.assets }
end

local function without(model, drop)
  local keep = {}
  for _, selector in ipairs(model.keep) do
    if drop.kind ~= "keep" or selector ~= drop.name then keep[#keep + 1] = selector end
  end
  return game.new(files_of(model, drop.from, drop.name), sku("s", keep))
end

for seed = 1, 3 do
  check.test("retained sizes are what removal frees, seed " .. seed, function()
    local model = generate(seed)
    local lua = sku("s", model.keep)
    for index, name in ipairs(model.names) do lua = lua .. sku("no" .. index, model.keep, name) end
    local folder = game.new(files_of(model), lua)
    local whole, tried, drops = measure(folder, "s"), {}, 0
    for index, name in ipairs(model.names) do
      local answer = folder:json("why", "s", name)
      check.equal(answer.retained, freed(whole, measure(folder, "no" .. index)), name)
      for _, drop in ipairs(answer.drops) do
        local key = (drop.from or "") .. ">" .. drop.name .. drop.kind
        if not tried[key] then
          local changed = without(model, drop)
          check.equal(drop.frees, freed(whole, measure(changed, "s")), key)
          tried[key], drops = {}, drops + 1
          for _, left in ipairs(changed:lines("ls", "build/s/game.kea")) do
            tried[key][left] = true
          end
        end
        assert(not tried[key][name], name .. " survives the drop of " .. key)
      end
    end
    assert(drops > 0, "nothing to drop")
  end)
end
