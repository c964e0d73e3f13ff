-- Small projects whose cookers are shell scripts.
local game = require "support.game"

local tools = { pack = "build/all/game.kea" }

-- Gives each line in upper case, and `include NAME` the lines of that file.
tools.COMPILER = [[#!/bin/sh
expand() {
  while read -r verb name; do
    if [ "$verb" = include ]; then expand "$name"; else echo "$verb $name"; fi
  done < "$1"
}
expand "$1" | sed 's/^say \(.*\)/\U\1/' > "$2"
]]

tools.LUA = [[
cooker "compile" { run = { "tools/compile", "{in}", "{out}" }, ext = ".bin" }
scanner({ "**.src", optional "**.inc" }, function(text, asset)
  for name in text:gmatch "include (%S+)" do asset:needs(name) end
end)
scanner("**.bin", function(text, asset)
  for name in text:gmatch "use (%S+)" do asset:needs(name) end
end)
import "**.src" { cook = "compile" }
]]

-- `script` is the program tools/compile.
function tools.project(assets, lua, script)
  local folder = game.new(assets, lua):write { ["tools/compile"] = script or tools.COMPILER }
  folder:sh "chmod +x tools/compile"
  return folder
end

-- The reasons of the work that is called "cooked", by name.
function tools.cooked(folder, sku)
  local reasons = {}
  for _, item in ipairs(folder:json("pack", sku or "all", "--explain").work) do
    if item.work == "cooked" then reasons[item.name] = item.reason end
  end
  return reasons
end

return tools
