-- A copy of game/, with its program linked as another build system would.
local Folder = require "support.folder"
local shell = require "support.shell"

local game = { here = shell.root .. "/tests/release/" }

-- A base comes before what stands on it.
game.with_code = { "zlib", "zstd", "none", "nameless", "split" }
game.data_only = { "addon", "long" }

function game.link()
  local folder = Folder.copy "tests/release/game"
  -- More than one block, and too long to keep.
  folder:write { ["assets/bonus/long.txt"] = ("0123456\n"):rep(40000) }
  folder:ok("ids", "-o", "ids")
  folder:sh "gcc -fdata-sections -c ids/assets_0.c"
  folder:sh(("gcc -Wall -Wextra -Werror -fsanitize=address,undefined -fno-sanitize-recover=all \z
    -ffunction-sections -fdata-sections -Iids -I%s/runtime src/*.c assets_0.o \z
    %s/build/checked/libkea.a -lz -lzstd -Wl,--gc-sections,-Map=game.map -o game")
    :format(shell.quote(shell.root), shell.quote(shell.root)))
  return folder
end

function game.pack_all(folder)
  for _, sku in ipairs(game.with_code) do folder:ok("pack", sku, "--exe", "game") end
  for _, sku in ipairs(game.data_only) do folder:ok("pack", sku) end
  return folder
end

return game
