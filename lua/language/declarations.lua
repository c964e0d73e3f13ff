-- The words that declare: each checks what it is given and adds it to the project.
local check = require "language.check"
local cookers = require "language.cookers"
local fields = require "language.fields"
local fold_skus = require "language.inheritance"
local host = require "host"
local recipes = require "language.recipes"
local report = require "report"
local selectors = require "language.selectors"
local stacks = require "language.stacks"

---@class Rule
---@field place Place
---@field selection Selector[]
---@field references Reference[]
---@field cook CookerName[]?
---@field tags Tag[]?
---@field tag_function function?
---@field include string[]? folders, each "" or ending in a slash
---@field lua_path string[]?

---@class Scanner
---@field place Place
---@field selection Selector[]
---@field run function

---Has the fields of `project` too.
---@class Project
---@field place Place
---@field rules Rule[]
---@field scanners Scanner[]
---@field cookers Cooker[]
---@field atlases table[]
---@field skus table[]

local words = { optional = selectors.optional }
local later_words = {}
local declarations = { words = words, later_words = later_words }

local project, game = {}, {}
local rules = {} ---@type Rule[]
local scanners = {} ---@type Scanner[]
local own_cookers, stock_cookers = {}, {} ---@type Cooker[], Cooker[]
local atlases = {} ---@type table[]
local skus = {} ---@type DeclaredSku[]
local sets = {} ---@type { name: string, place: Place, selection: Selector[] }[]
local first_places = {} ---@type table<string, Place> of what may be declared only once
local halves = {} ---@type { place: Place, what: string, needs: string, is_whole: boolean? }[]

---@param word string
---@param extra integer how many arguments came after the last that it takes
---@return Place
local function begin(word, extra)
  if report.in_script() then
    report.fatal(("'%s' cannot be declared from a scanner or a tag function"):format(word))
  elseif extra > 0 then
    report.fatal(("'%s' is given too many arguments"):format(word), "put a list in braces")
  end
  return report.here()
end

local function is_first(key, what, place)
  local first = first_places[key]
  if first then
    report.error(place, ("%s is declared twice, first at %s"):format(what, report.where(first)))
  end
  first_places[key] = first or place
  return not first
end

---Lets the last argument come in a call of its own, as in `sku "demo" { }`.
---@param half { word: string, place: Place, what: string, needs: string, is_whole: boolean? }
---@param finish fun(body: any)
local function with_body(half, body, finish)
  if body ~= nil then return finish(body) end
  halves[#halves + 1] = half
  return function(late_body, ...)
    begin(half.word, select("#", ...))
    half.is_whole = true
    finish(late_body)
  end
end

local function name_selection(word, selection)
  local text = selection[1] and selection[1].text
  return text and word .. (selection[1].glob and ' "' .. text .. '"' or " " .. text) or word
end

local PREFIXES = { "prefix", "tag_prefix", "tagkey_prefix", "type_prefix" }

local function check_prefixes(places)
  local owners = {}
  for _, key in ipairs(PREFIXES) do
    local other = owners[project[key]]
    if other then
      report.error(places[key] or places[other], ("'%s' and '%s' must differ"):format(other, key))
    end
    owners[project[key]] = key
  end
end

function words.project(body, ...)
  local place = begin("project", select("#", ...))
  local values, places = check.record(fields.project, body, place, "project")
  if type(body) ~= "table" then report.stop() end
  if not is_first("project", "project", place) then return end
  project = check.fill_defaults(fields.project, values)
  project.place = place
  host.set_limits(project.lua_seconds, project.lua_memory)
  project.folders = project.assets or { { dir = "assets", at = "", place = place } }
  check_prefixes(places)
end

function words.game(body, ...)
  local place = begin("game", select("#", ...))
  local values = check.record(fields.game, body, place, "game")
  if type(body) ~= "table" then report.stop() end
  if is_first("game", "game", place) then game = values end
end

function words.import(selector, body, ...)
  local place = begin("import", select("#", ...))
  local selection = selectors.whole(selector, place, "the selector of import")
  local what = name_selection("import", selection)
  local half = { word = "import", place = place, what = what, needs = "table" }
  return with_body(half, body, function(given)
    local rule = check.record(fields.import, given, place, what)
    recipes.check_together(rule, place)
    local needs, weak = rule.needs or {}, rule.weak or {}
    rule.place, rule.selection = place, selection
    rule.references = table.move(weak, 1, #weak, #needs + 1, needs)
    if type(rule.tags) == "function" then rule.tag_function, rule.tags = rule.tags, nil end
    rules[#rules + 1] = rule
  end)
end

function words.scanner(selector, run, ...)
  local place = begin("scanner", select("#", ...))
  local selection = selectors.whole(selector, place, "the selector of scanner")
  local what = name_selection("scanner", selection)
  local half = { word = "scanner", place = place, what = what, needs = "function" }
  return with_body(half, run, function(given)
    if type(given) ~= "function" then
      check.wrong_type(given, place, "what follows " .. what, "a function(text, asset)")
    end
    scanners[#scanners + 1] = { place = place, selection = selection, run = given }
  end)
end

---@param list Cooker[]
local function add_cooker(list, name, body, ...)
  local place = begin("cooker", select("#", ...))
  if not check.text(name, place, "a cooker's name") then report.stop() end
  local what = ('cooker "%s"'):format(name)
  local half = { word = "cooker", place = place, what = what, needs = "table" }
  return with_body(half, body, function(given)
    local record = check.record(fields.cooker, given, place, what)
    local cooker = check.fill_defaults(fields.cooker, record)
    cooker.name, cooker.place = check.text(name, place, "a cooker's name"), place
    if cooker.rename and not cooker.ext then
      report.error(place, what .. " has 'rename', but no 'ext' to rename to")
    end
    if list == stock_cookers or is_first(what, what, place) then list[#list + 1] = cooker end
  end)
end

function later_words.cooker(...)
  return add_cooker(own_cookers, ...)
end

function declarations.add_stock_cookers()
  require "cookers"(function(name) return add_cooker(stock_cookers, name) end)
end

function later_words.set(given_name, body, ...)
  local place = begin("set", select("#", ...))
  if type(given_name) ~= "string" then
    check.wrong_type(given_name, place, "a set's name", "a string", 'write set "name" { }')
    report.stop()
  end
  local name, what = check.text(given_name, place, "a set's name"), ('set "%s"'):format(given_name)
  local half = { word = "set", place = place, what = what, needs = "table" }
  return with_body(half, body, function(given)
    local selection = selectors.whole(given, place, what)
    if name and is_first("set " .. name:lower(), what, place) then
      sets[#sets + 1] = { name = name, place = place, selection = selection }
    end
  end)
end

function later_words.atlas(given_name, body, ...)
  local place = begin("atlas", select("#", ...))
  if type(given_name) ~= "string" then
    check.wrong_type(given_name, place, "an atlas's name", "a string", 'write atlas "name" { }')
    report.stop()
  end
  local name = check.file_name(given_name, place, "the atlas name")
  local what = ('atlas "%s"'):format(given_name)
  local half = { word = "atlas", place = place, what = what, needs = "table" }
  return with_body(half, body, function(given)
    local atlas = check.fill_defaults(fields.atlas, check.record(fields.atlas, given, place, what))
    atlas.name, atlas.place = name, place
    if atlas.size <= 2 * atlas.extrude then
      report.error(place, what .. " has no room inside its borders", "raise 'size'")
    end
    if name and is_first("atlas " .. name:lower(), what, place) then
      atlases[#atlases + 1] = atlas
    end
  end)
end

function words.sku(given_name, body, ...)
  local place = begin("sku", select("#", ...))
  if type(given_name) ~= "string" then
    check.wrong_type(given_name, place, "a SKU's name", "a string", 'write sku "name" { }')
    report.stop()
  end
  local name = check.file_name(given_name, place, "the SKU name")
  local what = ('sku "%s"'):format(given_name)
  if given_name:find "^_" or given_name:lower() == "build.ninja" then
    report.error(place, ("the folder %s is kept for keapack's own files"):format(given_name),
      "give the SKU another name")
  end
  local half = { word = "sku", place = place, what = what, needs = "table" }
  return with_body(half, body, function(given)
    local values, places = check.record(fields.sku, given, place, what)
    if name and is_first("sku " .. name:lower(), what, place) then
      skus[#skus + 1] = { name = name, place = place, values = values, places = places }
    end
  end)
end

---Checks what can be judged only when all has been declared.
---@return Project
function declarations.finish()
  for _, half in ipairs(halves) do
    if not half.is_whole then
      report.error(half.place, ("%s is never given its %s"):format(half.what, half.needs),
        half.needs == "table" and "follow it with { }" or "write scanner(selector, function)")
    end
  end
  if not project.place then
    report.error(report.here(), "there is no project declaration", 'add project { name = "game" }')
  end
  project.rules, project.scanners, project.skus = rules, scanners, fold_skus(skus, game)
  -- The first of a name stands, so the project's own come first.
  project.cookers = table.move(stock_cookers, 1, #stock_cookers, #own_cookers + 1, own_cookers)
  project.sets, project.atlases = sets, atlases
  local users = table.move(rules, 1, #rules, #atlases + 1, table.move(atlases, 1, #atlases, 1, {}))
  cookers.check_names(project.cookers, users, project.skus)
  stacks.check_bases(project.skus)
  return project
end

return declarations
