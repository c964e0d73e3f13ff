-- The footers against what the formats' own tools read.
local check = require "support.check"
local footers = require "scanners.footers"
local shell = require "support.shell"

local WAIVE = 'project { name = "game", allow_missing = "**" }'

-- The assets that `command` opens, or nil if it fails.
local function opened(folder, command)
  local result = shell.run("strace --seccomp-bpf -fqqz -e open,openat -o trace " .. command, {
    dir = folder.path,
    env = { QT_QPA_PLATFORM = "offscreen", XDG_RUNTIME_DIR = folder.path, HOME = folder.path },
  })
  local names = {}
  for name, flags in folder:read("trace"):gmatch 'assets/([^"\n]+)", ([%u_|]+)' do
    name = name:gsub("\\\\", "/"):gsub("/+", "/"):gsub("/%./", "/"):gsub("[^/]+/%.%./", "")
    if not flags:find "O_DIRECTORY" then names[name] = true end
  end
  return result.status == 0 and names or nil
end

local function need_tracing(path)
  if not shell.exists(path) then check.skip(path .. " is absent") end
  if shell.run("strace -o /dev/null true").status ~= 0 then check.skip "strace cannot run here" end
end

check.test("the closure of each of Tiled's examples is what Tiled opens", function()
  local examples = "/usr/share/doc/tiled/examples"
  need_tracing(examples .. "/desert.tmx")
  local folder = footers.project({}, WAIVE)
  folder:sh("cp -r " .. examples .. "/. assets && gunzip -r assets")
  local needs, count = footers.read(folder), 0
  for name in pairs(needs) do
    -- The nine rule maps are alike.
    if (name:find "%.tmx$" or name:find "%.json$") and not name:find "rule_00[2-9]" then
      check.equal(footers.closure(needs, name),
        opened(folder, "tiled --export-map json assets/" .. name .. " out.json"), name)
      count = count + 1
    end
  end
  assert(count >= 10, count)
end)

check.test("a shader's closure is what glslc lists under all its defines", function()
  local folder = footers.project({
    ["s/a.frag"] = [[
#version 450
#include "near.glsl"
/* #include "unused.glsl" */ #include <far.inc>
#ifdef FAST
#  include "sub/fast.h"
#else
#  inc\
lude "both.glsl"
#endif
#if 0
#include "unused.glsl"
#endif
#ifdef __cplusplus
#include <vector>
#endif
// \
#include "unused.glsl"
void main() {}
]],
    ["s/near.glsl"] = '// #include "unused.glsl"\n', ["s/unused.glsl"] = "",
    ["s/sub/fast.h"] = '#include "../up.txt"\n', ["s/up.txt"] = "#include <near.glsl>\n",
    ["lib/far.inc"] = '#include "beside.inc"\n', ["lib/beside.inc"] = "", ["s/beside.inc"] = "",
    ["lib/near.glsl"] = "", ["lib/both.glsl"] = "", ["both.glsl"] = "", ["s/far.inc"] = "",
    ["s/b.hlsl"] = '#include "sub/fast.h"\nfloat4 main() : SV_Target { return 0; }\n',
  }, 'import "s/**" { include = "lib" }')
  local needs = footers.read(folder)
  for _, shader in ipairs { "s/a.frag", "s/b.hlsl" } do
    local listed = {}
    for _, define in ipairs { "-DFAST", "-DSLOW" } do
      local rule = folder:sh { "glslc", "-fshader-stage=frag", "-M", "-Iassets/lib", define,
        "assets/" .. shader }
      for name in rule:gmatch " assets/(%S+)" do listed[name:gsub("[^/]+/%.%./", "")] = true end
    end
    check.equal(footers.closure(needs, shader), listed, shader)
  end
end)

-- Where assimp reads other files than the model names: true if only it does, false if only we do.
local DIFFERENCES = {
  -- It names a .mat that is absent, and assimp then guesses.
  ["OBJ/cube_mtllib_after_g.obj"] = { ["cube_mtllib_after_g.mtl"] = true },
  -- assimp passes over techniques, and so over a texture that only they use.
  ["glTF2/BoxTextured-glTF-techniqueWebGL/BoxTextured.gltf"] = {
    ["BoxTextured0.vert"] = false, ["BoxTextured1.frag"] = false, ["CesiumLogoFlat.png"] = false,
  },
  -- Nor does it read the shaders of glTF 1.
  ["glTF/TwoBoxes/TwoBoxes.gltf"] = { ["Box0FS.glsl"] = false, ["Box0VS.glsl"] = false },
  ["glTF/BoxTextured-glTF/BoxTextured.gltf"] = {
    ["BoxTextured0FS.glsl"] = false, ["BoxTextured0VS.glsl"] = false,
  },
  ["glTF/CesiumMilkTruck/CesiumMilkTruck.gltf"] = {
    ["CesiumMilkTruck0FS.glsl"] = false, ["CesiumMilkTruck0VS.glsl"] = false,
    ["CesiumMilkTruck1FS.glsl"] = false, ["CesiumMilkTruck1VS.glsl"] = false,
  },
}

check.test("assimp's models scan, and need what assimp reads", function()
  local models = "/usr/share/assimp/models"
  need_tracing(models .. "/OBJ/spider.obj")
  local folder = footers.project({}, WAIVE)
  folder:sh(("mkdir assets && cd %s && cp -r OBJ glTF glTF2 \"$OLDPWD/assets\""):format(models))
  -- This one is 33 bytes shorter than its header says, and assimp cannot load it either.
  local cut = "assets/glTF/BoxTextured-glTF-Binary/BoxTextured.glb"
  check.contains(folder:fails("pack", "all"), cut .. ": error: the GLB is cut off")
  check.equal(opened(folder, "assimp info " .. cut), nil)
  folder:sh { "rm", cut }
  local needs, count = footers.read(folder), 0
  for name in pairs(needs) do
    -- One of the generated models stands for all.
    local is_repeat = name:find "Mesh_PrimitiveMode_%d%d" and not name:find "_00"
    local read = (name:find "%.obj$" or name:find "%.gltf$" or name:find "%.glb$") and not is_repeat
      and opened(folder, "assimp export assets/" .. name .. " out.assbin -embtex")
    if read then
      for file, is_theirs in pairs(DIFFERENCES[name] or {}) do
        local path = name:match "^.*/" .. file
        check.equal(read[path] or false, is_theirs, path)
        read[path] = not is_theirs or nil
      end
      check.equal(footers.closure(needs, name), read, name)
      count = count + 1
    end
  end
  assert(count >= 40, count)
end)

check.test("FBX and Collada models need the textures that assimp lists", function()
  local models = "/usr/share/assimp/models"
  if not shell.exists(models) then check.skip(models .. " is absent") end
  local folder = footers.project({}, WAIVE)
  folder:sh(("mkdir assets && cp -r %s/FBX %s/Collada assets"):format(models, models))
  -- Its zero bytes have become spaces, and assimp cannot load it either.
  local damaged = "assets/FBX/transparentTest.fbx"
  check.contains(folder:fails("deps", damaged), "cut off or damaged")
  folder:sh(("! assimp info %s -r && rm %s"):format(damaged, damaged))
  local function leaf(path) return path:match "[^/\\]*$" end
  local textures = 0
  for _, path in ipairs(shell.lines(folder:sh "find assets -iname '*.fbx' -o -iname '*.dae'")) do
    local theirs, ours = {}, {}
    local result = shell.run({ "assimp", "info", path, "-r" }, { dir = folder.path })
    local is_embedded = result.out:find "Textures %(embed%.%): +[1-9]"
    local listing = not is_embedded and result.out:match "Texture Refs:(.-)\n\n" or ""
    for name in listing:gmatch "'(.-)'" do theirs[leaf(name)], textures = true, textures + 1 end
    for _, found in ipairs(folder:json("deps", path)) do ours[leaf(found.written)] = true end
    if result.status == 0 then check.equal(ours, theirs, path) end
  end
  assert(textures >= 20, textures)
end)
