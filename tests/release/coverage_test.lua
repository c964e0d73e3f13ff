-- Fails when the public surface has something that this folder does not hold, or that its
-- reference page does not name.
local check = require "support.check"
local Folder = require "support.folder"
local game = require "release.game"
local session = require "release.session"
local shell = require "support.shell"

local function read(pattern)
  return shell.must("cat " .. pattern, { dir = shell.root })
end

local function c_code(pattern)
  return (read(pattern):gsub("/%*.-%*/", ""):gsub("%s+", " "):gsub("%( ", "("))
end

local function matches(text, pattern)
  local found = {}
  for match in text:gmatch(pattern) do found[#found + 1] = match end
  assert(found[1], "nothing matches " .. pattern)
  return found
end

-- `form` is a pattern in which @ stands for a name.
local function check_all(names, text, form, where)
  local absent = {}
  for _, name in ipairs(names) do
    local escaped = name:gsub("%p", "%%%0")
    if not text:find((form:gsub("@", { ["@"] = escaped }))) then absent[#absent + 1] = name end
  end
  check.equal(absent, {}, "missing from " .. where)
end

local header = c_code "runtime/kea.h runtime/kea_world.h"
local pins, program = c_code "tests/release/*.c", c_code "tests/release/game/src/*.c"

check.test("every function of kea.h is called, pinned and in the manual", function()
  local functions = matches(header, "(kea_[%w_]+)%(")
  check_all(functions, program, "%f[%w_]@[()]", "game/src")
  check_all(functions, pins, "SIGNATURE%(@,", "binary_interface.c")
  check_all(functions, read "docs/runtime.md", "`@`", "docs/runtime.md")
end)

check.test("every constant and struct of kea.h is pinned", function()
  local without_guards = header:gsub("#ifndef (%S+) #define %1", "")
  check_all(matches(without_guards, "KEA_[%w_]+"), pins, "VALUE%(@,", "binary_interface.c")
  check_all(matches(header, "} (kea_[%w_]+);"), pins, "SIZE%(@,", "binary_interface.c")
  for name, body in header:gmatch "typedef struct ([%w_]+) (%b{})" do
    local plain = body:gsub("%(%*([%w_]+)%)%b()", "%1"):gsub("%b[]", ""):gsub("reserved;", "")
    check_all(matches(plain, "([%w_]+)[,;]"), pins, "FIELD%(" .. name .. ", @,", "the pins")
  end
end)

-- The fields that game/keapack.lua gives, as a line of names for each declaration.
local function fields_given()
  local given, globals = {}, setmetatable({ vars = {} }, { __index = _G })
  for _, word in ipairs { "project", "game", "import", "sku" } do
    local function declare(body)
      if type(body) ~= "table" or body[1] then return declare end
      for key in pairs(body) do given[word] = (given[word] or " ") .. key .. " " end
    end
    globals[word] = declare
  end
  for _, word in ipairs { "var", "optional", "scanner" } do globals[word] = tostring end
  globals.require, globals.vars.RENAMED = function() return {} end, "A_"
  globals.set = function() return tostring end
  globals.assert = tostring
  for word in read("lua/language/declarations.lua"):gmatch "later_words%.([%w_]+)" do
    local function declare(body)
      for key in pairs(body) do given[word] = (given[word] or " ") .. key .. " " end
    end
    globals[word] = rawget(globals, word) or function() return declare end
  end
  assert(loadfile(game.here .. "game/keapack.lua", "t", globals))()
  return given
end

check.test("every word, field and member of the language is used and in the manual", function()
  local manual, given = read "docs/lua.md", fields_given()
  local lua = read("tests/release/game/*.lua"):gsub("%-%-.-\n", "")
  for _, declaration in ipairs(matches(read "lua/language/fields.lua", "\nfields%.%l+ = %b{}")) do
    local word, fields = declaration:match "%.(%l+)", matches(declaration, "\n  ([%w_]+) =")
    check_all(fields, given[word] or lua, " @ ", word .. " in game/keapack.lua")
    check_all(fields, manual, "[` ]@[` ]", "docs/lua.md")
  end
  local language = read "lua/language/*.lua lua/sandbox/*.lua"
  for _, pattern in ipairs {
    "words%.([%w_]+) ?[(=]", "words = { ([%w_]+) =", "function documents%.([%w_]+)",
    "function Asset:([%w_]+)",
  } do
    check_all(matches(language, pattern), lua, "%f[%w_]@%f[^%w_]", "game/*.lua")
    check_all(matches(language, pattern), manual, "[`:#] ?@%f[^%w_]", "docs/lua.md")
  end
end)

check.test("every command and option is run and in the manual", function()
  local folder, manual, used = Folder.new(), read "docs/commands.md", {}
  for _, step in ipairs(session.steps()) do
    for command, rest in step.command:gmatch "keapack (%S+)([^&|;]*)" do
      used[command] = (used[command] or "") .. rest .. " "
      used[""] = (used[""] or "") .. " " .. command .. rest .. " "
    end
  end
  local OPTION, overview = "\n  (%-[%w-]+)", folder:ok "--help"
  check_all(matches(overview, OPTION), used[""], " @ ", "commands.txt")
  check_all(matches(overview, OPTION), manual, "`@[ `]", "docs/commands.md")
  for _, command in ipairs(matches(overview, "\n  (%l+) ")) do
    local help = folder:ok(command, "--help")
    local row = assert(manual:match("\n| %[`" .. command .. "[ `][^\n]*"), command .. " has no row")
    local options = help:find(OPTION) and matches(help, OPTION) or {}
    check_all(options, row, "[` ]@[ `]", "the row of " .. command)
    options[#options + 1] = help:find "%[%-%-json%]" and "--json" or nil
    check_all(options, assert(used[command], command .. " is never run"), " @ ", command)
  end
end)
