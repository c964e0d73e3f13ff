-- Cookers that are Windows programs and batch files.
local check = require "support.check"
local game = require "support.game"
local programs = require "windows.programs"
local shell = require "support.shell"

local function project(fields, assets)
  local folder = game.new(assets or { ["a.txt"] = "a" },
    ('cooker "t" { %s }\nimport "**" { cook = "t" }\n\z
      sku "all" { code = false, keep = "**" }'):format(fields))
  folder:sh { "install", "-D", programs.path "tool", "my tools/tool.exe" }
  return folder
end

local function cooked(folder, env)
  folder:sh({ shell.keapack, "pack", "all" }, env)
  return (folder:ok("cat", "build/all/game.kea", "a.txt"))
end

-- Returns the words as Lua, and as the tool lists them.
local function spell(words)
  local lua, listed = {}, {}
  for index, word in ipairs(words) do
    lua[index], listed[index] = ("%q"):format(word), "[" .. word .. "]\n"
  end
  return table.concat(lua, ", "), table.concat(listed)
end

local WORDS, LISTED = spell { "", "a b", 'say "hi"', "end\\", "a b\\", '\\"', "%PATH%", "a&b|c>d^",
  "*", "é😀" }

check.test("a program is found by PATH and PATHEXT, and gets its words as they are", function()
  local folder = project(('run = { "tool", "words", "{out}", %s }, version = { "tool", "words", \z
    "NUL" }'):format(WORDS))
  folder:sh "cp 'my tools/tool.exe' ."
  check.contains(folder:fails("pack", "all"), "runs 'tool', which is not installed")
  check.equal(cooked(folder, { WINEPATH = programs.native(folder.path .. "/my tools") }), LISTED)
end)

check.test("a word with backslashes names one of `tools`", function()
  local folder = project [=[run = { "my tools/tool", "words", "{out}", "my tools\\data" },
    tools = "my tools\\data"]=]
  folder:write { ["my tools/data"] = "" }
  check.contains((cooked(folder):gsub("\\", "/")), folder.path .. "/build/.cooking/tools/",
    "/my tools/data]")
end)

check.test("a changed program cooks again", function()
  local folder = project 'run = { "my tools\\\\tool", "words", "{out}", "x" }'
  check.equal(cooked(folder), "[x]\n")
  folder:write { ["my tools/tool.bat"] = "@echo batch> %2\r\n" }:sh "rm 'my tools/tool.exe'"
  check.equal(cooked(folder), "batch\r\n")
end)

check.test("the environment is fixed, and a variable replaces one in another case", function()
  local folder = project 'run = { "my tools/tool", "env", "{out}" }, env = { Path = "é", A = 1 }'
  local seen = cooked(folder, { LEAK = "1" })
  check.contains(seen, "[A=1]", "[Path=é]", "[TZ=UTC]", "[SystemRoot=C:\\", "\\home]")
  check.lacks(seen, "LEAK", "[PATH=")
end)

check.test("a batch file gets text, or is refused", function()
  local words, listed = spell { "a b", "a&echo x>hit", "(a|b)", "k=v,w;x" }
  local folder = project(('run = { "my tools/run.cmd", "{out}", "{in}", %s }, \z
    tools = "my tools/tool.exe"'):format(words))
  folder:write { ["my tools/run.cmd"] = '@"%~dp0tool.exe" words %1 %2 %3 %4 %5 %6\r\n' }
  check.equal(cooked(folder), "[a.txt]\n" .. listed)
  folder:write { ["assets/%TZ%.txt"] = "b" }
  check.contains(folder:fails("pack", "all"), "%TZ%", "cmd.exe would not take it as text")
end)

check.test("a failure gives a command that runs again in cmd.exe", function()
  local words, listed = spell { "a b", "c&d", "" }
  local folder = project(('run = { "my tools/tool", "fail", "{out}", %s }'):format(words))
  local said = folder:fails("pack", "all")
  check.contains(said, "exited with status 1", "| the tool has finished\n")
  folder:write { ["again.cmd"] = said:match "by hand: ([^\n]+)" .. "\r\n" }
  shell.run({ shell.wine, "cmd", "/c", "again.cmd" }, { dir = folder.path })
  check.equal(folder:sh "cat build/.cooking/failed/*/work/a.out.txt", listed)
end)

check.test("a crash, endless printing and a reserved name are errors", function()
  check.contains(project 'run = { "my tools/tool", "crash", "{out}" }':fails("pack", "all"),
    "crashed with code 0xC0000005")
  check.contains(project 'run = { "my tools/tool", "shout", "{out}" }':fails("pack", "all"),
    "stopped for printing more than")
  check.contains(project('run = { "my tools/tool", "words", "{out}", "x" }', { ["nul.txt"] = "a" })
    :fails("pack", "all"), "Windows keeps that name for a device")
end)

check.test("what a cooker starts ends with it, at its limit, and when keapack is killed", function()
  local function leaving(mode, seconds)
    local folder = project(('run = { "my tools/tool", %q, "{out}", vars.held }, seconds = %d')
      :format(mode, seconds))
    return folder, "-Dheld=" .. programs.native(folder.path .. "/held")
  end
  local function is_free(folder)
    assert(folder:has "held", "the cooker started nothing")
    return shell.run({ shell.wine, programs.path "tool", "hold", "held", "0" },
      { dir = folder.path }).status == 0
  end
  local folder, var = leaving("leave", 50)
  folder:ok("pack", "all", var)
  check.equal(is_free(folder), true)

  folder, var = leaving("hang", 4)
  check.contains(folder:fails("pack", "all", var), "stopped at its limit of 4 seconds")
  check.equal(is_free(folder), true)

  folder, var = leaving("hang", 50)
  local pid = folder:sh('"$KEAPACK" pack all ' .. shell.quote(var) .. " > log 2>&1 & echo $!")
  folder:sh "timeout 30 sh -c 'until [ -e held ]; do sleep 0.1; done'"
  check.equal(is_free(folder), false)
  folder:sh("kill -KILL " .. pid)
  for _ = 1, 50 do
    if is_free(folder) then return end
  end
  error "the cooker's child has outlived keapack"
end)
