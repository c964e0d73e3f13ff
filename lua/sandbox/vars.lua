-- The values given with -D: `vars.NAME` and `var(name, default)`.
local host = require "host"
local order = require "sandbox.order"
local report = require "report"

local vars = { words = {} }

local values = {} ---@type table<string, string>
local wanted = {} ---@type table<string, true> the names that the project reads, or may

---@param settings string[] each NAME=VALUE; the last for a name wins
function vars.set(settings)
  for _, setting in ipairs(settings) do
    local name, value = setting:match "^([^=]*)=?(.*)"
    values[name] = value
  end
  for name, value in order.pairs(values) do host.add_to_digest(name .. "=" .. value) end
end

---Notes the names that a file spells out, since a scanner reads them only later.
---@param tokens Token[]
function vars.note_mentions(tokens)
  for at = 1, #tokens - 1 do
    if tokens[at].text == "vars" or tokens[at].text == "var" then
      local mark = tokens[at + 1].text
      local name = tokens[mark:find "^[.([]$" and at + 2 or at + 1]
      if name.kind == "string" then
        wanted[load("return " .. name.text)()] = true
      elseif mark == "." then
        wanted[name.text] = true
      end
    end
  end
end

function vars.warn_of_unread()
  for name in order.pairs(values) do
    if not wanted[name] then
      report.warning({ file = report.here().file }, ("nothing reads -D %s"):format(name),
        report.suggest(name, order.keys(wanted)))
    end
  end
end

---@generic T
---@param name string
---@param default T
---@return string|T
function vars.words.var(name, default)
  if type(name) ~= "string" then
    report.fatal("var takes a name in quotes, not a " .. type(name))
  end
  wanted[name] = true
  return values[name] or default
end

vars.words.vars = setmetatable({}, {
  __index = function(_, name)
    return vars.words.var(name) or report.fatal(("vars.%s is not set"):format(name),
      report.suggest(name, order.keys(values))
        or ('pass -D %s=VALUE, or write var("%s", default)'):format(name, name))
  end,
  __newindex = function()
    report.fatal("vars cannot be changed", "use var(name, default) for a default")
  end,
  __pairs = function()
    for name in next, values do wanted[name] = true end
    return (order.pairs(values))
  end,
  __metatable = false,
})

return vars
