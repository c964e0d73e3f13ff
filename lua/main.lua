-- What packager/project calls. Each function returns nil after it has reported an error.
local declarations = require "language.declarations"
local documents = require "language.documents"
local environment = require "sandbox.environment"
local host = require "host"
local modules = require "sandbox.modules"
local report = require "report"
local scripts = require "language.scripts"
local state = require "sandbox.state"
local stock = require "scanners.stock"
local vars = require "sandbox.vars"

local main = {}

modules.built_in["keapack.cookers"] = declarations.add_stock_cookers

---@type Project
local project

local globals ---@type table

---@param path string
---@param settings string[] each NAME=VALUE
---@return Project?
function main.load(path, settings)
  vars.set(settings)
  globals = environment.new({ declarations.words, vars.words, modules.words, documents },
    declarations.later_words)
  project = report.guard({ file = host.locate(path) }, nil, function()
    modules.run_main(path, globals)
    vars.warn_of_unread()
    return declarations.finish()
  end)
  if project then project.stock_extensions, project.stock_starts = stock.signs() end
  return project
end

---@param index integer of the scanner; 0 for the stock ones
---@param input Input
---@return Reference[]?
function main.scan(index, input)
  local scanner = project.scanners[index]
    or { place = { file = input.path }, run = stock.scanner(project.rules) }
  return report.guard(scanner.place, input.path, scripts.scan, scanner, input)
end

---@param index integer of the rule
---@param input Input
---@return Tag[]?
function main.tag(index, input)
  local rule = project.rules[index]
  return report.guard(rule.place, input.path, scripts.tag, rule, input)
end

---From now on, a call that changes anything that a later one could see is refused.
function main.freeze()
  local roots = { globals, modules.results }
  for _, scanner in ipairs(project.scanners) do roots[#roots + 1] = scanner.run end
  for _, rule in ipairs(project.rules) do roots[#roots + 1] = rule.tag_function end
  state.freeze(roots)
end

return main
