-- Keeps the project's functions from carrying anything from one call to the next. Once the project
-- has loaded, all that they can reach is frozen, and a call that changes any of it is refused.
--
-- A frozen table is emptied, so that every write reaches its new metatable, the guard. Reads go on
-- to a copy of its contents. host_frozen.c hides this from rawget, next, getmetatable and the like.
-- host_upvalues.c watches the upvalues. No call costs more for the amount that is frozen.
local documents = require "language.documents"
local host = require "host"
local order = require "sandbox.order"

local state = {}

local contents, stands_for = host.contents, host.stands_for

-- A guard has these as the table's own metatable does.
local METAFIELDS = {
  "__add", "__sub", "__mul", "__div", "__mod", "__pow", "__unm", "__idiv", "__band", "__bor",
  "__bxor", "__shl", "__shr", "__bnot", "__concat", "__len", "__eq", "__lt", "__le", "__call",
  "__close", "__tostring", "__name", "__pairs", "__metatable",
}

local function definition(info)
  return info.source .. ":" .. info.linedefined
end

-- Of keapack's own functions, only these iterators hold anything that a later call could see.
local ITERATORS = {}
for _, iterator in ipairs { order.pairs {}, documents.parse_xml "<a/>":each() } do
  ITERATORS[definition(debug.getinfo(iterator, "S"))] = true
end

---The iterators of coroutine.wrap and gmatch are the C functions that can change.
local function freeze_c_function(value, info)
  for index = 1, info.nups do
    local kind = type(select(2, debug.getupvalue(value, index)))
    if kind == "thread" then debug.setupvalue(value, index, coroutine.create(host.refuse_state)) end
    if kind == "userdata" then host.watch_upvalues(value) end
  end
end

---@param value function
---@param meet fun(value: any) is given all that the function holds
local function freeze_function(value, meet)
  local info = debug.getinfo(value, "Su")
  if info.what == "C" then return freeze_c_function(value, info) end
  local is_ours = string.find(info.source, "^=lua/")
  if info.nups == 0 or is_ours and not ITERATORS[definition(info)] then return end
  host.watch_upvalues(value)
  for index = 1, info.nups do
    local _, item = debug.getupvalue(value, index)
    if not rawequal(item, _ENV) then meet(item) end
  end
end

---@return table copy
local function take_contents(value, meet)
  local copy = {}
  for key, item in next, value do
    meet(key)
    meet(item)
    copy[key], value[key] = item, nil
  end
  meet(debug.getmetatable(value))
  return copy
end

local function length(value)
  return debug.getmetatable(value).length
end

---Does what an assignment would have done. rawset refuses a change.
local function assign(value, key, item)
  local meta = stands_for[debug.getmetatable(value)]
  local handler = meta and rawget(value, key) == nil and rawget(meta, "__newindex")
  if type(handler) == "function" then return handler(value, key, item) end
  if handler then handler[key] = item else rawset(value, key, item) end
end

---Gives the guard and the copy the behaviour of the table's own metatable.
local function inherit(guard, value, meta)
  for _, name in ipairs(METAFIELDS) do
    local field = rawget(meta, name)
    if field ~= nil then guard[name] = field end
  end
  local index = rawget(meta, "__index")
  if type(index) == "function" then
    setmetatable(contents[value], { __index = function(_, key) return index(value, key) end })
  elseif index ~= nil then
    setmetatable(contents[value], { __index = contents[index] or index })
  end
end

local function add_guard(value, raw_length)
  local meta = debug.getmetatable(value)
  local guard =
    { __index = contents[value], __newindex = assign, __len = length, length = raw_length }
  if meta then inherit(guard, value, meta) end
  stands_for[guard] = meta or false
  debug.setmetatable(value, guard)
end

---Lua reads a metatable raw, so strings need one that is not emptied.
local function replace_string_metatable(meta)
  local stand_in = {}
  for key, item in next, contents[meta] do stand_in[key] = item end
  stand_in.__index = contents[stand_in.__index] or stand_in.__index
  stands_for[stand_in] = meta
  debug.setmetatable("", stand_in)
end

-- Frozen documents come and go, so the two tables are weak. This keeps the project's own entries,
-- which spares the collector a pass for each level of nesting.
local lasting = {}
setmetatable(contents, { __mode = "k" })
setmetatable(stands_for, { __mode = "k" })

---Freezes parsed JSON or XML, so that many calls can be given it.
---@param root table
function state.freeze_document(root)
  local queue, seen = { root }, { [root] = true }
  for _, value in ipairs(queue) do
    local copy, raw_length = {}, rawlen(value)
    for key, item in next, value do
      if type(item) == "table" and not seen[item] then
        seen[item], queue[#queue + 1] = true, item
      end
      copy[key], value[key] = item, nil
    end
    contents[value] = copy
    add_guard(value, raw_length)
  end
end

---@param roots (function|table)[]
function state.freeze(roots)
  local string_meta = debug.getmetatable ""
  local seen, queue, lengths = {}, {}, {}
  local function meet(value)
    local kind = type(value)
    if (kind == "table" or kind == "function" or kind == "thread") and not seen[value] then
      seen[value], queue[#queue + 1] = true, value
    end
  end

  meet(string_meta)
  for _, root in ipairs(roots) do meet(root) end
  for _, value in ipairs(queue) do
    if type(value) == "function" then
      freeze_function(value, meet)
    elseif type(value) == "thread" then
      contents[value] = true
    else
      lengths[value] = rawlen(value)
      contents[value] = take_contents(value, meet)
    end
  end
  for value, raw_length in next, lengths do add_guard(value, raw_length) end
  table.insert(lasting, queue)
  replace_string_metatable(string_meta)
  order.forget_walks()
end

return state
