-- Which commands run a project's programs.
local check = require "support.check"
local game = require "support.game"
local tools = require "cook.tools"

local function project()
  local folder = tools.project({ a = "a", b = "b" }, [[
    cooker "c" { run = { "tools/compile", "{in}", "{out}" }, version = { "tools/compile" } }
    import "*" { cook = "c" }
    sku "all" { code = false, keep = "a" } sku "linked" {}]])
  return folder:write { ["tools/compile"] =
    ('#!/bin/sh\necho 1 | tee %s/ran\n[ -z "$1" ] || echo one > "$2"\n'):format(folder.path) }
end

check.test("reading a pack runs nothing, even in its project", function()
  local folder = game.link(project(), { "FILE_B" })
  folder:ok("pack", "all")
  folder:sh("cp " .. tools.pack .. " p.kea && rm -r ran build")
  for _, command in ipairs {
    "ls -l p.kea", "cat p.kea a", "extract p.kea -o out", "diff p.kea p.kea", "verify p.kea",
    "verify p.kea --sku all", "verify p.kea --exe game; [ $? = 1 ]",
    "ids -o ids", "flags linked --cflags", "roots --exe game", "cache", "find",
  } do
    folder:sh('"$KEAPACK" ' .. command)
    check.equal(folder:has "ran", false, command)
  end
end)

check.test("`build` packs again after an edit of a tool", function()
  local folder = project()
  folder:ok("build", "all")
  folder:sh "sed -i s/one/two/ tools/compile"
  folder:ok("build", "all")
  check.equal(folder:ok("cat", tools.pack, "a"), "two\n")
end)
