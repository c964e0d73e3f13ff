-- The man page, the editor's definitions and the tarball. scripts/package --check does the rest.
local check = require "support.check"
local Folder = require "support.folder"
local shell = require "support.shell"

local function squeeze(text)
  return (text:gsub("%s+", " "))
end

check.test("the man page has every line of the help, and no warning", function()
  local folder = Folder.new()
  folder:write { ["keapack.1"] = folder:sh { shell.root .. "/scripts/manual", shell.keapack } }
  local shown = shell.expect(0, shell.run("man --warnings -l keapack.1",
    { dir = folder.path, env = { MANWIDTH = "200", LC_ALL = "C.UTF-8" } }))
  check.equal(shown.err, "")
  local page, overview = squeeze(shown.out), folder:ok "--help"
  check.contains(page, squeeze(overview:match "every command:(.-)\n\n"))
  for name in overview:gmatch "\n  (%l+) " do
    local help = folder:ok(name, "--help"):gsub("^Usage: keapack", ""):gsub("\nOptions:", "")
    check.contains(page, squeeze(help:gsub(" %[OPTIONS%]", "")))
  end
end)

local function sorted_keys(...)
  local keys = {}
  for _, words in ipairs { ... } do
    for key in pairs(words) do keys[#keys + 1] = key end
  end
  table.sort(keys)
  return keys
end

local definitions = shell.read(shell.root .. "/share/luals/keapack.lua")

-- Maps each field and method to whether it is required.
local function members(class, text)
  local block = (text or definitions):match("@class [^\n]-%f[%w]" .. class .. "%f[%W](.-)\n\n")
  local parent, found = block:match "^: keapack%.(%w+)", {}
  if parent then found = members(parent) end
  for name, mark in block:gmatch "@field ([%w_]+)(%??)" do found[name] = mark == "" end
  for name in (text or definitions):gmatch("function " .. class .. ":([%w_]+)") do
    found[name] = true
  end
  return found
end

-- The language's own modules. Loading them calls nothing of the program that hosts them.
package.path = shell.root .. "/lua/?.lua;" .. package.path
package.loaded.host = { types = {} }

check.test("the editor's definitions have exactly the fields of the language", function()
  for declaration, fields in pairs((require "language.fields")) do
    local expected = {}
    for name, field in pairs(fields) do expected[name] = field.required == true end
    check.equal(members((declaration:gsub("^.", string.upper))), expected, declaration)
  end
end)

check.test("the editor's definitions have exactly its globals and methods", function()
  local globals = {}
  assert(load(definitions, "definitions", "t", globals))()
  check.equal(sorted_keys(globals), sorted_keys(require "language.declarations".words,
    require "language.declarations".later_words,
    require "sandbox.vars".words, (require "language.documents")))
  for class, file in pairs { Asset = "asset", Element = "documents" } do
    check.equal(sorted_keys(members(class)),
      sorted_keys(members(class, shell.read(shell.root .. "/lua/language/" .. file .. ".lua"))))
  end
end)

check.test("the editor's definitions offer exactly the choices of a field", function()
  for name, declaration in pairs { type = 'import "*"', compression = 'sku "s"' } do
    local folder = Folder.new { ["assets/a"] = "",
      ["keapack.lua"] = ('project { name = "g" } %s { %s = "?" }'):format(declaration, name) }
    local choices = folder:fails "find":match "choose from: ([^\n]*)":gsub(", ", '"|"')
    check.contains(definitions, ('@field %s? "%s" '):format(name, choices))
  end
end)

check.test("the tarball is the same from any folder, clock or umask, and from itself", function()
  local folder = Folder.new { ["a b/notes.txt"] = "kept" }
  folder:sh(("tar -C %s -c .gitignore LICENSE scripts/package packager/cli/command.h"
    .. " | tar -x -C 'a b'"):format(shell.quote(shell.root)))
  folder:sh [[cd 'a b' && git init -q && git add . && echo private > untracked.txt &&
    git -c user.name=keapack -c user.email= commit -qm Start --no-gpg-sign]]
  local function tarball(command)
    return shell.read(folder:sh(command .. "/scripts/package --source"):match "[^\n]*")
  end
  local first = tarball "'a b'"
  assert(first == tarball "umask 077 && git clone -q 'a b' c && touch -d 2001-01-01 c/* && c")
  assert(first == tarball "tar -xf c/build/packages/*.gz && keapack-*")
  check.equal(folder:sh "cd keapack-* && LC_ALL=C ls -A",
    ".gitignore\nLICENSE\nbuild\nnotes.txt\npackager\nscripts\n")
end)
