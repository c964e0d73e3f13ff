-- Unusual files that are valid all the same.
local check = require "support.check"
local game = require "support.game"

local KEEP = 'import "*" { lua_path = "?.lua" } sku "all" { code = false, keep = "a.*" }'

check.test("LuaJIT's own modules are not sought", function()
  local script = 'require "jit.util" require "jit.opt" require "jit.profile"'
  check.equal(game.shipped(game.new({ ["a.lua"] = script }, KEEP), "all"), { "a.lua" })
end)

check.test("a JSON string may hold a NUL, which does not end a path", function()
  local model = '{"asset":{"version":"2.0"},"nodes":[{"name":"\\u0000"}],"images":[{"uri":"%s"}]}'
  check.equal(game.shipped(game.new({ ["a.gltf"] = model:format "b", b = "" }, KEEP), "all"),
    { "a.gltf", "b" })
  check.contains(game.new({ ["a.gltf"] = model:format "b\\u0000c", b = "" }, KEEP)
    :fails("pack", "all"), "a.gltf")
end)

check.test("what a version 1 GLB holds in its body names no file", function()
  local json = [[{"buffers":{"binary_glTF":{"uri":"old"},"more":{"uri":"b"}},
    "images":{"i":{"uri":"old","extensions":{"KHR_binary_glTF":{"bufferView":"v"}}}}}]]
  local glb = ("<c4I4I4I4I4"):pack("glTF", 1, 20 + #json, #json, 0) .. json
  check.equal(game.shipped(game.new({ ["a.glb"] = glb, b = "" }, KEEP), "all"), { "a.glb", "b" })
end)
