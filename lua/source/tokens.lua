-- Splits Lua source into tokens. The source must already have compiled.

---@class Token
---@field text string as written
---@field kind "word"|"string"|"other"
---@field line integer
---@field before string the blanks and comments that precede it

local function long_bracket_end(source, at)
  local level = source:match("^%[(=*)%[", at)
  return level and select(2, source:find("]" .. level .. "]", at, true))
end

local function skip_blanks(source, at)
  while true do
    at = source:match("^%s*()", at)
    if not source:find("^%-%-", at) then return at end
    at = (long_bracket_end(source, at + 2) or source:find("\n", at, true) or #source) + 1
  end
end

local function quoted_end(source, at)
  local quote = source:sub(at, at)
  repeat
    at = source:find("[\\" .. quote .. "]", at + 1)
    local is_closed = source:sub(at, at) == quote
    if not is_closed then at = at + 1 end
  until is_closed
  return at
end

---@return string kind, integer last
local function measure(source, at)
  local last = source:find("^[\"']", at) and quoted_end(source, at) or long_bracket_end(source, at)
  if last then return "string", last end
  local after = source:match("^[%a_][%w_]*()", at)
  if after then return "word", after - 1 end
  after = source:match("^%d[%w.]*()", at) or source:match("^[=~<>]=()", at)
    or source:match("^%.+()", at) or at + 1
  return "other", after - 1
end

local function count_lines(text)
  return select(2, text:gsub("\n", ""))
end

---@param source string with LF line ends
---@return Token[]
return function(source)
  local tokens, at, line = {}, 1, 1
  while true do
    local first = skip_blanks(source, at)
    if first > #source then return tokens end
    local kind, last = measure(source, first)
    local before, text = source:sub(at, first - 1), source:sub(first, last)
    line = line + count_lines(before)
    tokens[#tokens + 1] = { text = text, kind = kind, line = line, before = before }
    at, line = last + 1, line + count_lines(text)
  end
end
