-- Runs commands.txt, whose first lines say how to read it.
local game = require "release.game"
local json = require "dkjson"
local shell = require "support.shell"

local session = {}

-- Returns a list of { command, status, lines }.
function session.steps()
  local steps = {}
  for line in shell.read(game.here .. "commands.txt"):gmatch "[^\n]+" do
    local step = steps[#steps]
    if line:find "^%$ " then
      steps[#steps + 1] = { command = line:sub(3), status = 0, lines = {} }
    elseif line:find "^exit %d$" then
      step.status = tonumber(line:sub(6))
    elseif not line:find "^#" then
      step.lines[#step.lines + 1] = line
    end
  end
  return steps
end

local function add_facts(facts, path, value)
  local kind = value == json.null and "null"
    or type(value) == "table" and getmetatable(value).__jsontype or type(value)
  facts[#facts + 1] = { path = path, kind = kind, value = type(value) ~= "table" and value }
  if kind == "array" then
    for _, item in ipairs(value) do add_facts(facts, path .. "[]", item) end
  elseif kind == "object" then
    for key, item in pairs(value) do add_facts(facts, path .. "." .. key, item) end
  end
  return facts
end

-- Runs a step. Returns its result, with `facts` if it prints JSON: a list of { path, kind, value }.
function session.run(folder, step)
  local path = shell.keapack:match "^(.*)/" .. ":" .. os.getenv "PATH"
  local result = shell.run(step.command, { dir = folder.path, env = { PATH = path } })
  if step.command:find "%-%-json" and result.out ~= "" then
    result.facts = add_facts({}, "", assert(json.decode(result.out, 1, json.null)))
  end
  return result
end

function session.folder()
  local folder = game.link()
  folder:sh { "cp", "-r", game.here .. "golden", "golden" }
  return folder
end

return session
