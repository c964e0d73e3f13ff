-- pairs, next and table.sort with the same result in every run. Lua's own depend on addresses and
-- on the clock.
local order = {}

local RANK = { number = 1, string = 2, boolean = 3 }

local function key_before(a, b)
  local a_type, b_type = type(a), type(b)
  if a_type ~= b_type then return (RANK[a_type] or 4) < (RANK[b_type] or 4) end
  if a_type == "boolean" then return b and not a end
  return a < b
end

local function expect_table(value, caller)
  if type(value) ~= "table" then
    error(("bad argument #1 to '%s' (table expected, got %s)"):format(caller, type(value)), 0)
  end
end

local function expect_sortable(key)
  if not RANK[type(key)] then
    error("a table with a " .. type(key) .. " as a key has no fixed order to go through", 0)
  end
end

---Numbers, then strings, then false and true.
---@param value table
---@return any[]
function order.keys(value)
  local keys = {}
  for key in next, value do
    expect_sortable(key)
    keys[#keys + 1] = key
  end
  table.sort(keys, key_before)
  return keys
end

---@param value table
function order.pairs(value)
  local meta = debug.getmetatable(value)
  if meta and rawget(meta, "__pairs") then return pairs(value) end
  expect_table(value, "pairs")
  local keys, at = order.keys(value), 0
  return function()
    while at < #keys do
      at = at + 1
      local item = rawget(value, keys[at])
      if item ~= nil then return keys[at], item end
    end
    return nil
  end, value, nil
end

local function first_key(value)
  local first
  for key in next, value do
    expect_sortable(key)
    if first == nil or key_before(key, first) then first = key end
  end
  return first
end

local function index_after(keys, key)
  local low, high = 1, #keys + 1
  while low < high do
    local middle = (low + high) // 2
    if key_before(key, keys[middle]) then high = middle else low = middle + 1 end
  end
  return low
end

-- The sorted keys of each table that `next` is going through.
local walks = setmetatable({}, { __mode = "k" })

function order.forget_walks()
  for value in next, walks do walks[value] = nil end
end

---@param value table
---@param previous any
function order.next(value, previous)
  expect_table(value, "next")
  if previous == nil then
    walks[value] = nil
    local key = first_key(value)
    if key == nil then return nil end
    return key, rawget(value, key)
  end
  local keys = walks[value] or order.keys(value)
  walks[value] = keys
  for at = index_after(keys, previous), #keys do
    local item = rawget(value, keys[at])
    if item ~= nil then return keys[at], item end
  end
  return nil
end

local function less_than(a, b)
  return a < b
end

local function merge(from, into, first, middle, last, before)
  local left, right = first, middle + 1
  for at = first, last do
    if left > middle or right <= last and before(from[right], from[left]) then
      into[at], right = from[right], right + 1
    else
      into[at], left = from[left], left + 1
    end
  end
end

---A merge sort, so equal items keep their order.
---@param list any[]
---@param before? fun(a: any, b: any): boolean
function order.sort(list, before)
  expect_table(list, "sort")
  local count, width = #list, 1
  local from, into = table.move(list, 1, count, 1, {}), {}
  while width < count do
    for first = 1, count, 2 * width do
      merge(from, into, first, math.min(first + width - 1, count),
        math.min(first + 2 * width - 1, count), before or less_than)
    end
    from, into, width = into, from, 2 * width
  end
  table.move(from, 1, count, 1, list)
end

return order
