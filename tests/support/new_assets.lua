-- Checks that a build system compiles nothing of the game for an asset that comes or goes.
local check = require "support.check"
local Folder = require "support.folder"
local shell = require "support.shell"

local new_assets = {}

-- It reaches assets.h only through a guarded header, as a precompiled header's users do.
local function main(uses)
  return '#include "common.h"\nconst void *volatile used[] = {' .. uses .. '};\n'
    .. "int main(void) { return !used[0]; }\n"
end

-- Its `cc` runs `compiler`, and logs each run.
function new_assets.game(compiler)
  local folder = Folder.new {
    ["keapack.lua"] = [[
project { name = "hello", assets = "assets" }
import "voice/{lang}/*" {}
for _, name in ipairs(require "lua.sets") do set(name) { lang = "en" } end
sku "master" { sources = "src/*.c", cc = "./cc", cflags = "-Werror", compression = "none" }]],
    ["lua/sets.lua"] = "return {}",
    ["assets/a.txt"] = "a", ["assets/spare.txt"] = "spare", ["assets/voice/en/hi"] = "hi",
    ["src/common.h"] = '#ifndef COMMON\n#define COMMON\n#include "assets.h"\n'
      .. "#define NEW(name) FILE_NEW_##name##_TXT\n#endif\n",
    ["src/main.c"] = main "&FILE_A_TXT",
    ["src/other.c"] = '#include "common.h"\nconst AssetID *other(void) { return &FILE_A_TXT; }\n',
    cc = '#!/bin/sh\necho "$*" >> "${0%/*}/runs"\nexec ' .. compiler .. ' "$@"\n',
  }
  folder:sh "chmod +x cc"
  return folder
end

-- `build` is a command that makes `program`, and its pack beside it.
function new_assets.check(folder, build, program, env)
  if shell.wine then check.skip "it needs a compiler that runs on Windows" end
  local function compiles(expected)
    folder:write { runs = "" }:sh(build, env)
    local compiled = {}
    for _, run in ipairs(shell.lines(folder:read "runs")) do
      compiled[#compiled + 1] = run:match "c%-header" or (run .. " "):match "src/(%a+%.c) "
    end
    check.equal(compiled, expected)
  end
  local function fails(message)
    local result = shell.run(build, { dir = folder.path, env = env })
    assert(result.status ~= 0, "the build should fail")
    check.contains(result.out .. result.err, message)
  end
  folder:sh(build, env)

  folder:write { ["assets/new/one.txt"] = "1", ["assets/voice/ko/hi"] = "annyeong",
                 ["lua/sets.lua"] = 'return { "english" }' }:sh "rm assets/spare.txt"
  compiles {}
  folder:write { ["assets/new/two.txt"] = "2",
                 ["src/main.c"] = main "&NEW(ONE), &NEW(TWO), &TAG_LANG_KO, &ASSETSET_ENGLISH" }
  compiles { "main.c" }
  check.equal(folder:lines("ls", program .. ".kea"),
    { "new/one.txt", "new/two.txt", "voice/en/hi", "voice/ko/hi" })

  folder:sh "mv assets/new/two.txt assets/new/three.txt"
  fails "FILE_NEW_TWO_TXT"
  folder:write { ["src/main.c"] = main "&FILE_SPARE_TXT" }
  fails "FILE_SPARE_TXT_no_longer_exists"
  folder:write { ["assets/spare.txt"] = "back" }
  compiles { "main.c" }
  check.equal(folder:lines("ls", program .. ".kea"), { "spare.txt" })
end

return new_assets
