-- Where each table of the project was written. Lua forgets that, so every constructor `{ }` is
-- compiled as `(note(N, { }))`, on the same lines, and note remembers the table.
local find_constructors = require "source.constructors"

local layout = {}

local constructors = {} ---@type Constructor[]
local written = setmetatable({}, { __mode = "k" }) ---@type table<table, Constructor>
local nil_items = setmetatable({}, { __mode = "k" }) ---@type table<table, integer>
local spread_count = 0

local function note_spread(...)
  spread_count = select("#", ...)
  return ...
end

local function note(number, value)
  local constructor = constructors[number]
  written[value] = constructor
  for index = constructor.count + (constructor.spread and spread_count - 1 or 0), 1, -1 do
    if value[index] == nil then nil_items[value] = index end
  end
  return value
end

---@param constructor Constructor
local function wrap(constructor, number, tokens, pieces)
  local first, last, spread = constructor.first, constructor.last, constructor.spread
  if spread then
    pieces[spread.first] = "__keapack_spread(" .. pieces[spread.first]
    pieces[spread.last] = pieces[spread.last] .. ")"
  end
  -- A "(" after a plain table starts a new statement, and must not turn into a call.
  local following = not constructor.is_argument and tokens[last + 1]
  pieces[first] = "(__keapack_note(" .. number .. ",{"
  pieces[last] = following and following.text == "(" and "}));" or "}))"
end

---Compiles a file so that the tables it makes are remembered.
---@param file string
---@param tokens Token[]
---@param chunk_name string
---@param globals table
---@return function? chunk, string? problem
function layout.compile(file, tokens, chunk_name, globals)
  local pieces = {}
  for at, token in ipairs(tokens) do pieces[at] = token.text end
  for _, constructor in ipairs(find_constructors(file, tokens)) do
    constructors[#constructors + 1] = constructor
    wrap(constructor, #constructors, tokens, pieces)
  end
  for at, token in ipairs(tokens) do pieces[at] = token.before .. pieces[at] end
  local source = "local __keapack_note, __keapack_spread = ...; return function(...) "
    .. table.concat(pieces) .. " end"
  local outer, problem = load(source, chunk_name, "t", globals)
  return outer and outer(note, note_spread), problem
end

---@param value table
---@return Constructor?
function layout.of(value)
  return written[value]
end

---The first list item that was nil when the table was made, if it still is.
---@param value table
---@return integer?
function layout.nil_item(value)
  local index = nil_items[value]
  return index and rawget(value, index) == nil and index or nil
end

---Where `value[key]` was written, as nearly as is known.
---@param value table
---@param key any
---@param otherwise Place
---@return Place
function layout.place(value, key, otherwise)
  local constructor = written[value]
  if not constructor then return otherwise end
  return { file = constructor.file, line = constructor.lines[key] or constructor.line }
end

return layout
