-- Tells whether the project's functions have changed anything that they can reach. If so, what they
-- give for one file may depend on the files before it, and cannot be cached.
local state = {}

---What a table or a function holds.
---@alias Holdings table<any, any>

local METATABLE = {} -- as a key, it can be none of the project's

-- A change may be undone by a later call, so there are looks between calls too. Each costs as many
-- steps as there are values to watch, and these keep the total linear.
local FREE_STEPS, STEPS_PER_CALL = 20000, 2

---@param value table|function
---@return Holdings
local function holdings_of(value)
  local held = {}
  if type(value) == "table" then
    for key, item in next, value do held[key] = item end
    held[METATABLE] = debug.getmetatable(value)
  else
    local info = debug.getinfo(value, "Su")
    local is_ours = info.source:find "^=lua/"
    for index = 1, info.nups do
      local _, item = debug.getupvalue(value, index)
      -- Of what keapack's own functions hold, all that matters is how far `pairs` has got.
      if not is_ours or info.source == "=lua/sandbox/order.lua" and type(item) == "number" then
        held[index] = item
      end
    end
  end
  return held
end

local function same(a, b)
  return rawequal(a, b) or a ~= a and b ~= b
end

---@param value table|function
---@param before Holdings
local function has_changed(value, before)
  local now = holdings_of(value)
  for key, item in next, now do
    if not same(item, before[key]) then return true end
  end
  for key in next, before do
    if now[key] == nil then return true end
  end
  return false
end

---@class Watch
---@field has_changed fun(): boolean since the watch began
---@field before_call fun()

---@param roots (function|table)[]
---@return Watch
function state.watch(roots)
  local seen, queue, is_changed = { [METATABLE] = {} }, {}, false
  local function meet(value)
    local kind = type(value)
    -- There is no looking inside these.
    is_changed = is_changed or kind == "thread" or kind == "userdata"
    if (kind == "table" or kind == "function") and not seen[value] then
      seen[value] = holdings_of(value)
      queue[#queue + 1] = value
    end
  end

  for _, root in ipairs(roots) do meet(root) end
  local cost, steps = 0, FREE_STEPS
  for _, value in ipairs(queue) do
    cost = cost + 1
    for key, item in next, seen[value] do
      meet(key)
      meet(item)
      cost = cost + 1
    end
  end

  local watch = {}
  function watch.has_changed()
    for _, value in ipairs(queue) do
      if is_changed then break end
      is_changed = has_changed(value, seen[value])
    end
    return is_changed
  end
  function watch.before_call()
    steps = steps + STEPS_PER_CALL
    if steps < cost then return end
    steps = steps - cost
    watch.has_changed()
  end
  return watch
end

return state
