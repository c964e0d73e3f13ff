local check = require "support.check"
local game = require "support.small_game"

local GAME = 'game { sources = "src/*.c", cflags = "-O0" }\n'

local function sections(folder, path)
  return folder:sh("readelf -SW " .. path)
end

local function build_id(folder, path)
  return assert(folder:sh("readelf -n " .. path):match "Build ID: (%x+)")
end

check.test("the program is no bigger than a plain link, and its copy has the rest", function()
  -- A file of flags, even an empty one, makes the link a plain one.
  local folder = game.new(GAME .. [[
    for _, linker in ipairs { "bfd", "lld" } do
      sku(linker) { ldflags = "-fuse-ld=" .. linker }
      sku("plain_" .. linker) { inherits = linker, ldflags = "@empty" }
    end]], { empty = "" })
  folder:ok "build"
  for _, linker in ipairs { "bfd", "lld" } do
    local program, plain = "build/" .. linker .. "/g", "build/plain_" .. linker .. "/g"
    check.equal(game.play(folder, linker), "alpha")
    check.equal(folder:has(plain .. ".debug"), false)
    check.equal(#folder:read(program) <= #folder:read(plain), true, linker)
    check.contains(sections(folder, program .. ".debug"), ".rela.text", ".debug_line")
    check.lacks(sections(folder, program), ".rela.text", ".debug_")
    check.lacks(folder:read(program), "FILE_UNUSED_TXT", "FILE_B_TXT")
    check.equal(build_id(folder, program), build_id(folder, program .. ".debug"))
  end
end)

check.test("the SKU's -g stays, its -s is honoured, and gold and mold do without a copy", function()
  local folder = game.new(GAME:gsub('"%-O0"', '{ "-O0", "-g" }') .. [[
    sku "g" {}
    sku "lld" { ldflags = { "-fuse-ld=lld", "-s" } }
    sku "bfd" { ldflags = "-Wl,-z,now,--strip-all" }
    sku "mold" { ldflags = "-fuse-ld=mold" }
    sku "gold" { ldflags = "-fuse-ld=gold" }]],
    { ["src/spare.c"] = "int spare = 1;" }) -- with --emit-relocs, mold would crash on this
  folder:ok "build"
  check.contains(sections(folder, "build/g/g"), ".debug_info")
  check.lacks(sections(folder, "build/g/g"), ".rela.text", ".rela.debug")
  for _, sku in ipairs { "lld", "bfd" } do
    check.lacks(sections(folder, "build/" .. sku .. "/g"), ".symtab", ".debug_")
    check.contains(sections(folder, "build/" .. sku .. "/g.debug"), ".symtab", ".rela.text")
  end
  check.contains(folder:sh "readelf -d build/bfd/g", "NOW")
  check.equal(folder:has "build/gold/g.debug" or folder:has "build/mold/g.debug", false)
  for _, sku in ipairs { "g", "lld", "bfd", "mold", "gold" } do
    check.equal(game.play(folder, sku), "alpha")
  end
end)

check.test("the program's bytes do not depend on the project's folder", function()
  local programs = {}
  for i = 1, 2 do
    local folder = game.new(GAME .. 'sku "s" {}')
    folder:ok "build"
    programs[i] = folder:read "build/s/g"
  end
  check.equal(programs[1] == programs[2], true)
end)
