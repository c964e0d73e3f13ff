local check = require "support.check"
local Folder = require "support.folder"
local game = require "support.game"

local folder = Folder.new()

check.test("every command has help with an example", function()
  local count = 0
  for command in folder:ok("--help"):gmatch "\n +%$ keapack (%l+)" do
    check.contains(folder:ok(command, "--help"), "Usage: keapack " .. command,
      "Example:\n  keapack " .. command)
    count = count + 1
  end
  assert(count >= 9, "only " .. count .. " commands")
  assert(folder:ok("--version"):find "^keapack %d+%.%d+%.%d+\n$")
end)

check.test("wrong use exits with 2 and says what was meant", function()
  check.contains(folder:misused(), "no command")
  check.contains(folder:misused "pakc", "did you mean 'pack'?")
  check.contains(folder:misused("pack", "s", "--trustmap"), "did you mean '--trust-map'?")
  check.contains(folder:misused "pack", "keapack pack SKU")
  check.contains(folder:misused("pack", "a", "b"), "unexpected argument 'b'")
  check.contains(folder:misused("pack", "s", "-o"), "-o needs a value")
  check.contains(folder:misused("pack", "s", "-o", "a", "-ob"), "-o is given twice")
  check.contains(folder:misused("-j0", "pack", "s"), "-j takes a number")
  check.contains(folder:misused("-D", "X", "pack", "s"), "NAME=VALUE")
  check.contains(folder:misused "ids", "-o DIR")
end)

check.test("-C moves to the project, and a log gets no escape sequences", function()
  local project = game.new({ a = "" }, 'sku "s" { code = false, keep = "a" }')
  folder:ok("-C", project.path, "pack", "s")
  assert(project:has "build/s/game.kea")
  check.lacks(folder:fails("-C", project.path, "pack", "\27[31m"), "\27", "\r")
end)
