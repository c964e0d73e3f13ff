-- Finds the calls of a function in Lua or Luau source, and the literals that they pass. It reads
-- tokens rather than running anything, so any version of the language will do.
local assets = require "language.asset"
local common = require "scanners.common"
local report = require "report"

---@class ScriptToken
---@field kind "name"|"string"|"sign"
---@field text string as written
---@field at integer
---@field closer integer? of an opening bracket, the index of the one that closes it

---@param ends string the characters that may end it
---@return integer? last the position of its end
local function end_of_quoted(text, at, ends)
  local stops = "[\\\n" .. ends .. "]"
  repeat
    at = text:find(stops, at + 1)
    local stop = at and text:sub(at, at)
    if stop == "\n" then return nil end
    if stop == "\\" then
      at = select(2, text:find("^z%s*", at + 1)) or select(2, text:find("^u{", at + 1)) or at + 1
    end
  until stop ~= "\\"
  return at
end

local OPENS = { ["("] = true, ["["] = true, ["{"] = true }
local CLOSES = { [")"] = true, ["]"] = true, ["}"] = true }

---The pieces of one of Luau's interpolated strings count as brackets around its expressions.
---@return ScriptToken[]
local function tokens(text, asset)
  local list, open, in_string = {}, {}, {}
  local function closed(last, at, what)
    return last or asset:fail(("a %s is never closed"):format(what), common.line_counter(text)(at),
      "mend the script")
  end
  local function end_of_long(at, equals, what)
    return closed(select(2, text:find("]" .. equals .. "]", at, true)), at, what)
  end
  local function measure(at, first)
    local equals = text:match("^%[(=*)%[", at)
    if equals then return "string", end_of_long(at, equals, "string") end
    if first == '"' or first == "'" then
      return "string", closed(end_of_quoted(text, at, first), at, "string")
    elseif first == "`" or first == "}" and in_string[open[#open]] then
      local last = closed(end_of_quoted(text, at, "`{"), at, "string")
      in_string[#list + 1] = text:sub(last, last) == "{"
      return (first == "}" or in_string[#list + 1]) and "sign" or "string", last
    end
    local after = text:match("^[%w_]+()", at)
    return after and "name" or "sign",
      (after or text:match("^%.+()", at) or text:match("^::()", at) or at + 1) - 1
  end
  local at = text:find("%S", text:match "^#[^\n]*()" or 1)
  while at do
    local first = text:sub(at, at)
    local kind, last
    if text:find("^%-%-", at) then
      local equals = text:match("^%[(=*)%[", at + 2)
      last = equals and end_of_long(at, equals, "comment") or text:match("^[^\n]*()", at)
    else
      kind, last = measure(at, first)
      list[#list + 1] = { kind = kind, text = text:sub(at, last), at = at }
      if CLOSES[first] and open[1] then list[table.remove(open)].closer = #list end
      if kind == "sign" and (OPENS[first] or in_string[#list]) then open[#open + 1] = #list end
    end
    at = text:find("%S", last + 1)
  end
  return list
end

local ESCAPES = "[abfnrtvxzu%d\\\"'\n]"

---Luau and Lua 5.1 drop a backslash that starts no escape.
---@return string?
local function literal(token)
  local source = token.text
  if not source:find "^%[" then
    source = '"' .. source:sub(2, -2):gsub('(\\?)(.)', function(backslash, character)
      if character == '"' then return '\\"' end
      if backslash ~= "" and not character:find(ESCAPES) then return character end
    end) .. '"'
  end
  local chunk = load("return " .. source, "=", "t", {})
  return chunk and chunk() or token.text:sub(2, -2)
end

---Cuts the tokens from `first` to `last` at each of `separators` that is outside brackets.
---@return { first: integer, last: integer, ending: string? }[]
local function split(list, first, last, separators)
  local parts, index = {}, first
  while index <= last do
    if separators[list[index].text] then
      parts[#parts + 1] = { first = first, last = index - 1, ending = list[index].text }
      first = index + 1
    end
    index = math.max(index + 1, list[index].closer or 0)
  end
  parts[#parts + 1] = { first = first, last = last }
  return parts
end

local COMMA, JOIN, CAST = { [","] = true }, { [".."] = true }, { ["::"] = true }
local CONDITION_ENDS = { ["and"] = true, ["then"] = true }
local CHOICE = { ["and"] = true, ["then"] = true, ["or"] = true, ["else"] = true,
  ["elseif"] = true }

---The tokens of an expression, without the parentheses and type casts around it.
local function bare(list, part)
  local first, last = part.first, part.last
  while first < last do
    if list[first].text == "(" and list[first].closer == last then
      first, last = first + 1, last - 1
    elseif (list[(list[first].closer or first) + 1] or {}).text == "::" then
      local uncast = split(list, first, last, CAST)[1].last
      if uncast == last then break end
      last = uncast
    else
      break
    end
  end
  return first, last
end

---@return string? value of one literal, or of several that are joined
local function constant(list, part)
  local first, last = bare(list, part)
  local pieces = split(list, first, last, JOIN)
  for index, piece in ipairs(pieces) do
    first, last = bare(list, piece)
    if first ~= last or list[first].kind ~= "string" then return nil end
    pieces[index] = literal(list[first])
  end
  local value = table.concat(pieces)
  return value ~= "" and not value:find "\0" and value or nil
end

---The first and last token of the expression that names the global at `index`.
---@return integer?, integer?
local function extent(list, index)
  local function text(at) return (list[at] or {}).text end
  local function is_globals(at) return text(at) == "_G" or text(at) == "_ENV" end
  local first, last = index, index
  if list[index].kind == "string" then
    if not (is_globals(index - 2) and text(index - 1) == "[") then return nil end
    first, last = index - 2, index + 1
  elseif text(index - 1) == "." and is_globals(index - 2) then
    first = index - 2
  elseif text(index - 1) == "." or text(index - 1) == ":" or text(index - 1) == "function" then
    return nil
  end
  while text(first - 1) == "(" and (text(last + 1) == ")" or text(last + 1) == "::")
    and list[first - 1].closer do
    first, last = first - 1, list[first - 1].closer
  end
  return first, last
end

---The arguments that may be the first of the function that lies from `first` to `last`.
---@return table[] parts, boolean? is_guarded
local function arguments(list, first, last)
  local after, caller = list[last + 1] or {}, (list[first - 2] or {}).text
  if after.kind == "string" then return { { first = last + 1, last = last + 1 } } end
  if after.text == "(" and after.closer then
    return { split(list, last + 2, after.closer - 1, COMMA)[1] }
  end
  local closer = after.text == "," and (caller == "pcall" or caller == "xpcall")
    and list[first - 1].closer
  if not closer then return {} end
  local parts = split(list, last + 2, closer - 1, COMMA)
  -- The handler's body may have commas of its own.
  return caller == "pcall" and { parts[1] } or table.move(parts, 2, #parts, 1, {}), true
end

local function text_at(list, index)
  return (list[index] or {}).text
end

local function is_name_at(list, index)
  return (list[index] or {}).kind == "name"
end

---The name that the value at `first` is assigned to.
---@return integer? index, boolean? is_local
local function assigned_name(list, first)
  local at, position = first - 1, 1
  while text_at(list, at) == "," and is_name_at(list, at - 1) do
    at, position = at - 2, position + 1
    while text_at(list, at) == "." do at = at - 2 end
  end
  if text_at(list, at) ~= "=" then return nil end
  local names = {}
  repeat
    if text_at(list, at - 1) == ">" then at = at - 3 end -- <const>
    if not is_name_at(list, at - 1) then return nil end
    if text_at(list, at - 2) == ":" then at = at - 2 end -- a Luau type
    names[#names + 1], at = at - 1, at - 2
  until text_at(list, at) ~= ","
  if text_at(list, at) == "local" then return names[#names + 1 - position], true end
  return position == 1 and names[1] or nil, false
end

local function warn_of_alias(asset, line, callee)
  report.warning({ file = assets.input(asset).path, line = line },
    ("%s is passed on under another name, so calls of it may be missed"):format(callee),
    "keep it in a local; or import the script with scan = false and list its `needs`")
end

---Calls `found` for each literal that one of the global `functions` may be given first, under
---its own name or an alias. It is optional if the call catches a failure, or chooses among several
---values. So it is for an alias that does more than get called, since it may be another variable.
---@param text string
---@param asset Asset
---@param functions table<string, true>
---@param found fun(callee: string, value: string, is_optional: boolean, line: integer)
return function(text, asset, functions, found)
  local list, line_of = tokens(text, asset), common.line_counter(text)
  local function tell(callee, line, parts, is_guarded)
    for _, part in ipairs(parts) do
      local first, last = bare(list, part)
      local choices = split(list, first, last, CHOICE)
      for _, choice in ipairs(choices) do
        local value = not CONDITION_ENDS[choice.ending] and constant(list, choice)
        if value then found(callee, value, is_guarded or #choices > 1, line) end
      end
    end
  end
  local aliases, is_reused = {}, {}
  local function note_alias(callee, line, first)
    local index, is_local = assigned_name(list, first)
    local name = index and list[index].text
    if name and not functions[name] then aliases[name] = callee end
    if name and not is_local and name ~= callee or text_at(list, first - 1) == "return" then
      warn_of_alias(asset, line, callee)
    end
  end
  for index, token in ipairs(list) do
    local name = token.kind == "string" and token.text:sub(2, -2) or token.text
    local callee = functions[name] and name or aliases[name]
    local first, last
    if callee then first, last = extent(list, index) end
    local parts, is_guarded
    if first then parts, is_guarded = arguments(list, first, last) end
    if parts and parts[1] then
      tell(callee, line_of(token.at), parts, is_guarded or is_reused[name])
    elseif callee then
      is_reused[name] = aliases[name] ~= nil
      if first then note_alias(callee, line_of(token.at), first) end
    end
  end
end
