-- Holds the tree to the tables in docs/architecture.md.
local check = require "support.check"
local shell = require "support.shell"

local PAGE = "docs/architecture.md"

-- C11's headers, except <signal.h> and <threads.h>, which differ too much between systems.
local standard = {}
for name in ([[assert complex ctype errno fenv float inttypes iso646 limits locale math setjmp
  stdalign stdarg stdatomic stdbool stddef stdint stdio stdlib stdnoreturn string tgmath time uchar
  wchar wctype]]):gmatch "%w+" do
  standard[name .. ".h"] = true
end

local function search(pattern)
  return shell.lines(shell.must({ "grep", "-rnE", "--include=*.[ch]", pattern, "runtime", "base",
    "mapparse", "deps", "packager" }, { dir = shell.root }))
end

local function folder_of(path)
  return path:match "^packager/([%w_]+)/" or path:match "^([%w_]+)/"
end

-- The words in backquotes, as a set.
local function quoted(cell)
  local words = {}
  for word in cell:gmatch "`(.-)`" do words[word] = true end
  return words
end

-- The rows of the three-column table whose first heading is `heading`.
local function rows_of(heading)
  local page = shell.read(shell.root .. "/" .. PAGE)
  local body = page:match("\n| " .. heading .. " |.-\n|.-(\n.-\n)\n")
  return assert(body, PAGE .. " has no table of " .. heading):gmatch "\n| (.-) |(.-)|(.-)|"
end

local folders = {} -- the names in order, and each row by its name
for cell, _, others in rows_of "Folder" do
  local name = cell:match "`(.-)`"
  folders[#folders + 1] = name
  folders[name] = { position = #folders, includes = quoted(others) }
end

local libraries, system = {}, nil
for name, headers, places in rows_of "Library" do
  local library = { name = name, places = quoted(places) }
  for header in pairs(quoted(headers)) do libraries[header] = library end
  if name == "the system" then system = library end
end

-- The folder of one of our own headers, or nil. The compiler looks in these two places.
local function folder_of_header(header)
  if shell.exists(shell.root .. "/" .. header) then return folder_of(header) end
  return shell.exists(shell.root .. "/runtime/" .. header) and "runtime" or nil
end

local function folder_problem(from, to)
  if from == to or folders[from].includes[to] then return nil end
  if folders[to] and folders[to].position > folders[from].position then
    return ("`%s` comes after `%s`, so this include runs backward"):format(to, from)
  end
  return ("add `%s` to the row of `%s`"):format(to, from)
end

-- A place is a folder of the first table, a subfolder or a file.
local function library_problem(path, header)
  local library = libraries[header] or system
  local places = library.places
  if places[folder_of(path)] or places[path:match "(.*)/"] or places[path] then return nil end
  if library == system then
    return "only `base/posix` and `base/windows` may include a system header: call `base`, or \z
      give a library its row"
  end
  return ("add `%s` to the row of %s"):format(folder_of(path), library.name)
end

-- What is wrong with a line of grep's output, or nil.
local function include_problem(line)
  local path, header = line:match '^(.-):%d+:%s*#%s*include%s*["<](.-)[">]'
  if not header or header:find "%.%./" then return "name the header by its path from the top" end
  local from, to = folder_of(path), folder_of_header(header)
  if not folders[from] then return ("add a row for `%s`"):format(from) end
  if to then return folder_problem(from, to) end
  return not standard[header] and library_problem(path, header) or nil
end

check.test("a folder's row lists only folders above it", function()
  for position, name in ipairs(folders) do
    for other in pairs(folders[name].includes) do
      assert(folders[other] and folders[other].position < position,
        ("%s: the row of `%s` must be above the row of `%s`"):format(PAGE, other, name))
    end
  end
end)

check.test("every include is one that the tables allow", function()
  local wrong = {}
  for _, line in ipairs(search [[^\s*#\s*include]]) do
    local problem = include_problem(line)
    if problem then wrong[#wrong + 1] = ("%s\n  %s: %s"):format(line, PAGE, problem) end
  end
  check.equal(table.concat(wrong, "\n"), "")
end)

check.test("includes that break the rules are noticed", function()
  for _, case in ipairs {
    { "packager/catalog/a.c", "<sys/epoll.h>", "may include a system header" },
    { "packager/catalog/a.c", '"unistd.h"', "may include a system header" },
    { "base/a.c", "<pthread.h>", "may include a system header" },
    { "base/a.c", "<windows.h>", "may include a system header" },
    { "packager/catalog/a.c", '"packager/cli/command.h"', "runs backward" },
    { "packager/catalog/a.c", "<packager/cli/command.h>", "runs backward" },
    { "packager/catalog/a.c", '"../cli/command.h"', "its path from the top" },
    { "packager/diff/a.c", '"mapparse/map.h"', "add `mapparse` to the row of `diff`" },
    { "deps/a.c", "<png.h>", "add `deps` to the row of libpng" },
    { "packager/unlisted/a.c", "<stdio.h>", "add a row for `unlisted`" },
  } do
    check.contains(include_problem(case[1] .. ":1:#include " .. case[2]) or "allowed", case[3])
  end
end)

check.test("only the command layer prints or exits", function()
  local wrong = {}
  local pattern = [[\b(v?f?printf|f?puts|putchar|perror|_?[Ee]xit)\(|\bstd(out|err)\b]]
  for _, line in ipairs(search(pattern)) do
    local is_failed_child = line:find "^base/posix/process%.c:%d+: *_exit%("
    local is_setting = line:find "^base/windows/process%.c:%d+: *setvbuf%("
    if folder_of(line) ~= "cli" and not is_failed_child and not is_setting then
      wrong[#wrong + 1] = line
    end
  end
  check.equal(table.concat(wrong, "\n"), "")
end)
