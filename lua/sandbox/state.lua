-- Tells whether the project's functions have changed anything that they can reach. If so, what they
-- give for one file may depend on the files before it, and cannot be cached.
local state = {}

---What a table or a function holds.
---@alias Holdings table<any, any>

local METATABLE = {} -- as a key, it can be none of the project's

---@param value table|function
---@return Holdings
local function holdings_of(value)
  local held = {}
  if type(value) == "table" then
    for key, item in next, value do held[key] = item end
    held[METATABLE] = debug.getmetatable(value)
  elseif not debug.getinfo(value, "S").source:find "^=lua/" then
    for index = 1, debug.getinfo(value, "u").nups do
      held[index] = select(2, debug.getupvalue(value, index))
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

---@param roots function[]
---@return fun(): boolean has_changed since this call
function state.watch(roots)
  local seen, queue, is_opaque = { [METATABLE] = {} }, {}, false
  local function meet(value)
    local kind = type(value)
    is_opaque = is_opaque or kind == "thread" or kind == "userdata"
    if (kind == "table" or kind == "function") and not seen[value] then
      seen[value] = holdings_of(value)
      queue[#queue + 1] = value
    end
  end

  for _, root in ipairs(roots) do meet(root) end
  for _, value in ipairs(queue) do
    for key, item in next, seen[value] do
      meet(key)
      meet(item)
    end
  end
  return function()
    for _, value in ipairs(queue) do
      if has_changed(value, seen[value]) then return true end
    end
    return is_opaque
  end
end

return state
