-- Finds the table constructors among a file's tokens, and how each is written.

---@class Constructor
---@field file string
---@field line integer
---@field first integer the token "{"
---@field last integer the token "}"
---@field is_argument boolean it is written `f { }`
---@field lines table<string|integer, integer> the line of each field and list item
---@field fields string[] the keys that are written out, in order
---@field repeats { key: string, line: integer }[] the keys that are written again
---@field says_nil table<string, true> the fields whose value ends in the word nil
---@field count integer list items
---@field spread { first: integer, last: integer }? a last item that gives any number of values

local function set_of(words)
  local set = {}
  for word in words:gmatch "%S+" do set[word] = true end
  return set
end

local OPENS = set_of "{ ( [ function do if repeat"
local CLOSES = set_of "} ) ] end until"
local BEFORE_VALUE = set_of "and or not return in if elseif while until"
local ENDS_PREFIX = set_of ") ] }"

---Whether a string or table that follows this token is an argument.
---@param token Token
local function is_callable(token)
  return token.kind == "string" or ENDS_PREFIX[token.text]
    or token.kind == "word" and not BEFORE_VALUE[token.text] or false
end

---@return string|false|nil key false where it is computed, nil for a list item
local function key_of(tokens, first)
  local token = tokens[first]
  if token.kind == "word" and tokens[first + 1].text == "=" then return token.text end
  if token.text ~= "[" then return nil end
  local inner = tokens[first + 1]
  return inner.kind == "string" and tokens[first + 2].text == "]"
    and load("return " .. inner.text)()
end

---@param constructor Constructor
local function add_entry(constructor, tokens, first, last)
  local key, line, ending = key_of(tokens, first), tokens[first].line, tokens[last]
  constructor.spread = nil
  if key then
    if constructor.lines[key] then table.insert(constructor.repeats, { key = key, line = line }) end
    table.insert(constructor.fields, key)
    constructor.lines[key] = line
    constructor.says_nil[key] = ending.text == "nil" or nil
  elseif key == nil then
    constructor.count = constructor.count + 1
    constructor.lines[constructor.count] = line
    local may_be_call = ending.text == ")"
      or tokens[first].kind == "word" and (ending.kind == "string" or ending.text == "}")
    if may_be_call or ending.text == "..." then
      constructor.spread = { first = first, last = last }
    end
  end
end

local function start(file, tokens, at)
  return {
    file = file, line = tokens[at].line, first = at, is_argument = is_callable(tokens[at - 1]),
    lines = {}, fields = {}, repeats = {}, says_nil = {}, count = 0,
  }
end

---@param file string
---@param tokens Token[]
---@return Constructor[] # inner ones before those that hold them
return function(file, tokens)
  local found, open = {}, {}
  for at, token in ipairs(tokens) do
    local text, innermost = token.text, open[#open]
    local constructor = innermost and innermost.constructor
    if constructor and (text == "," or text == ";" or text == "}") then
      if innermost.entry < at then add_entry(constructor, tokens, innermost.entry, at - 1) end
      innermost.entry = at + 1
    end
    if OPENS[text] then
      open[#open + 1] = { constructor = text == "{" and start(file, tokens, at), entry = at + 1 }
    elseif CLOSES[text] then
      open[#open] = nil
      if constructor then
        constructor.last = at
        found[#found + 1] = constructor
      end
    end
  end
  return found
end
