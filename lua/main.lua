-- What packager/project calls. Each function returns nil after it has reported an error.
local declarations = require "language.declarations"
local environment = require "sandbox.environment"
local modules = require "sandbox.modules"
local report = require "report"
local scripts = require "language.scripts"
local vars = require "sandbox.vars"

local main = {}

---@type Project
local project

---@param path string
---@param settings string[] each NAME=VALUE
---@return Project?
function main.load(path, settings)
  vars.set(settings)
  local globals = environment.new { declarations.words, vars.words, modules.words }
  project = report.guard({ file = path }, nil, function()
    modules.run_main(path, globals)
    vars.warn_of_unread()
    return declarations.finish()
  end)
  return project
end

---@param index integer of the scanner
---@return Reference[]?
function main.scan(index, name, path, bytes, text)
  local scanner = project.scanners[index]
  return report.guard(scanner.place, path, scripts.scan, scanner, name, bytes, text)
end

---@param index integer of the rule
---@return Tag[]?
function main.tag(index, name, path, bytes, text)
  local rule = project.rules[index]
  return report.guard(rule.place, path, scripts.tag, rule, name, bytes, text)
end

return main
