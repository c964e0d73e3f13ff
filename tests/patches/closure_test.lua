-- Random bases, patches and add-ons: in any stack that mounts, each strong reference is present
-- or a hole. `verify` agrees with the runtime, and a supported add-on always mounts.
local check = require "support.check"
local game = require "support.game"
local stacks = require "patches.stacks"

local SLOTS = 8

local function pick(list) return list[math.random(#list)] end
local function any_name() return math.random(SLOTS) .. ".ref" end

local function edit(folder)
  for slot = 1, SLOTS do
    folder:write { [("assets/%d.ref"):format(slot)] =
      math.random(3) > 1 and "needs " .. any_name() or "" }
  end
end

local function pack(folder, path, fields, ...)
  local split = pick { "{}", "1700", ("{ p = %q }"):format(any_name()) }
  folder:write { ["keapack.lua"] = ([[project { name = "game" }
    sku "s" { code = false, keep = { %q, %q }, split = %s, split_reach = %s, %s }
    ]]):format(any_name(), any_name(), split, pick { true, false }, fields) .. game.scanner }
  folder:ok("pack", "s", "-o", path, ...)
end

local function guid_of(name)
  local hash = 0xcbf29ce484222325
  for _, byte in ipairs { name:byte(1, -1) } do hash = (hash ~ byte) * 0x100000001b3 end
  return ("%016x"):format(hash)
end

-- Returns whether the stack mounts.
local function check_stack(folder, stack)
  local dump, label = stacks.try_dump(folder, stack), table.concat(stack, " ")
  check.equal(folder:run("verify", table.unpack(stack)).err == "", dump ~= nil, label)
  if not dump then return false end
  local known = dump:match "holes(.*)$"
  for name in dump:gmatch "(%d+%.ref) " do known = known .. " " .. guid_of(name) end
  for needs in dump:gmatch "needs(.-) weak" do
    for guid in needs:gmatch "%x+" do assert(known:find(guid), label .. " lacks " .. guid) end
  end
  return true
end

check.test("every stack is complete or refused", function()
  local refused = 0
  for seed = 1, 4 do
    math.randomseed(seed)
    local folder, any_base = game.new({}, ""), seed % 2 == 0
    edit(folder)
    pack(folder, "v1.kea", ("omit = %q"):format(any_name()))
    pack(folder, "dlc.kea", ("patch = false, any_base = %s"):format(any_base), "--base", "v1.kea")
    edit(folder)
    pack(folder, "careless.kea", "", "--base", "v1.kea")
    pack(folder, "careful.kea", 'supports = "dlc.kea"', "--base", "v1.kea")
    pack(folder, "v2.kea", 'supports = "dlc.kea"')
    local extra = folder:has "dlc.p.kea" and "dlc.p.kea" or nil
    assert(check_stack(folder, { "v1.kea", "dlc.kea", "careful.kea", extra }), seed)
    assert(check_stack(folder, { "v1.kea", "careful.kea", "dlc.kea", extra }), seed)
    check.equal(check_stack(folder, { "v2.kea", "dlc.kea", extra }), any_base, seed)
    local mounts = check_stack(folder, { "v1.kea", "careless.kea", "dlc.kea", extra })
    check.equal(check_stack(folder, { "v1.kea", "dlc.kea", "careless.kea", extra }), mounts, seed)
    refused = refused + (mounts and 0 or 1)
  end
  assert(refused > 0, "no patch removed what an add-on needs")
end)
