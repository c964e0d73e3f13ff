-- Random projects, edited at random: a base and its patches read as a fresh pack does.
local check = require "support.check"
local game = require "support.game"
local media = require "types.media"
local stacks = require "patches.stacks"

local SLOTS, LIMIT = 24, 4000
local SPLITS = {
  "{}", tostring(LIMIT), '{ de = optional { lang = "de" }, fr = optional { lang = "fr" } }',
  ('{ de = optional { lang = "de" }, odd = optional "1/**", size = %d }'):format(LIMIT),
}

local function pick(list) return list[math.random(#list)] end

local function name_of(slot)
  return ("%d/item%02d.%s"):format(slot % 3, slot, ({ "ref", "bin", "tga", "txt" })[slot % 4 + 1])
end

local function random_bytes(name)
  if name:find "ref$" then
    return ("%s /%s\nweak /%s\n"):format(pick { "needs", "needs", "weak" },
      name_of(math.random(SLOTS)), name_of(math.random(SLOTS)))
  elseif name:find "tga$" then
    return media.image(4, 2, stacks.noise(32))
  end
  return pick { "", "the same", stacks.noise(900), stacks.noise(40) .. name .. "\0" }
end

local function random_rule(name)
  local fields = { pick { "", 'tags = { lang = "de" },', 'tags = { lang = "fr", side = "b" },',
    'tags = { lang = { "de", "fr" } },', ('tags = { own = "value of %s" },'):format(name) } }
  fields[2] = name:find "tga$" and pick { 'type = "bitmap"', 'type = "bitmap", align = { 1, 0 }',
    'type = "spritesheet", cut = { 2, 2 }' } or pick { "", "", 'type = "binary"' }
  return table.concat(fields)
end

-- Changes the bytes, the rule or the fate of about `share` of the slots.
local function edit(folder, slots, share)
  for slot = 1, SLOTS do
    local name, state = name_of(slot), slots[slot] or {}
    local function is_due(field) return not state[field] or math.random() < share end
    if is_due "bytes" then state.bytes = random_bytes(name) end
    if is_due "rule" then state.rule = random_rule(name) end
    if is_due "fate" then state.fate = pick { "keep", "keep", "keep", "keep", "omit", "none" } end
    slots[slot] = state
    folder:write { ["assets/" .. name] = state.bytes }
  end
end

local function configure(folder, slots, split)
  local lines, lists = { 'project { name = "game" }' }, { keep = {}, omit = {}, none = {} }
  for slot, state in ipairs(slots) do
    lines[#lines + 1] = ("import %q { %s }"):format(name_of(slot), state.rule)
    table.insert(lists[state.fate], ("%q,"):format(name_of(slot)))
  end
  lines[#lines + 1] = ('sku "one" { code = false, keep = { %s }, omit = { %s } }'):format(
    table.concat(lists.keep), table.concat(lists.omit))
  lines[#lines + 1] = ('sku "game" { inherits = "one", compression = %q, split = %s }'):format(
    pick { "zlib", "zstd", "none" }, split)
  folder:write { ["keapack.lua"] = table.concat(lines, "\n") .. "\n" .. game.scanner }
end

local function check_files(folder, result, split, whole)
  local assets = 0
  for _, file in ipairs(result.files) do
    local bytes = folder:read(file.path)
    assets = assets + file.assets
    check.equal(#bytes, file.bytes, file.path)
    assert(#bytes <= LIMIT or not split:find(LIMIT), file.path .. " is too large")
    for slot = 1, SLOTS do
      -- Its name, its own tag value and some bytes end so; a shipped file's reference does not.
      assert(whole:find(name_of(slot), 1, true) or not bytes:find(name_of(slot) .. "\0", 1, true),
        ("%s leaks %s"):format(file.path, name_of(slot)))
    end
  end
  check.equal(assets, result.written_assets, "each asset is in one file")
end

for seed = 1, 8 do
  check.test("seed " .. seed, function()
    math.randomseed(seed)
    local folder, slots, stack, bases = game.new({}, ""), {}, {}, {}
    for version = 1, 3 do
      -- The last version may be split in another way than its bases.
      local split = version == 3 and pick(SPLITS) or SPLITS[seed % #SPLITS + 1]
      local path = ("v%d.kea"):format(version)
      edit(folder, slots, 0.15)
      configure(folder, slots, split)
      folder:ok("pack", "one", "-o", "one.kea")
      local whole = stacks.dump(folder, { "one.kea" })
      local result = folder:json("pack", "game", "-o", path, table.unpack(bases))
      check_files(folder, result, split, whole)
      check.equal(stacks.dump(folder, stacks.mount(stack, result)), whole, path)
      if version == 2 and (#result.files == 1 or not split:find(LIMIT)) then
        folder:ok("pack", "game", "-o", "fresh.kea")
        check.equal(folder:json("diff", "v1.kea", "fresh.kea").patch_bytes, result.pack_bytes)
      end
      table.move({ "--base", path }, 1, 2, #bases + 1, bases)
    end
    folder:ok("verify", table.unpack(stack))
    folder:ok("verify", "v1.kea", "v2.kea", "v3.kea")
  end)
end
