-- Links C with a project's IDs and the runtime, as a game does.
local Folder = require "support.folder"
local shell = require "support.shell"

local program = {}

local RUNTIME = shell.root .. "/runtime"
local library

local function compile_runtime()
  local folder = Folder.new()
  folder:sh(("for file in %s/*.c; do echo \"#include \\\"$file\\\"\"; done >kea.c"):format(
    shell.quote(RUNTIME)))
  folder:sh "gcc -D_GNU_SOURCE -c kea.c"
  return folder.path .. "/kea.o"
end

local PRELUDE = [[
#include "ids/assets.h"
#include "kea.h"
#include <stdio.h>
static kea_pack *pack;
static kea_asset found[256];
static size_t count;
static void show(kea_status status)
{
    for (size_t i = 0; i < count; i++)
        printf("%s ", found[i].name);
    puts(kea_status_text(status));
}
int main(int argc, char **argv)
{
    if (argc < 2 || kea_open(argv[1], NULL, &pack))
        return 1;
]]

-- Makes "game", whose main runs `body` with the pack that its argument names.
function program.link(folder, body)
  library = library or compile_runtime()
  folder:write { ["main.c"] = PRELUDE .. body .. "\nreturn 0;\n}\n" }
  folder:ok("ids", "-o", "ids")
  folder:sh { "gcc", "-ffunction-sections", "-fdata-sections", "-I", RUNTIME, "main.c",
              "ids/assets_0.c", library, "-lz", "-Wl,--gc-sections", "-o", "game" }
  return folder
end

-- Packs a SKU for "game", and returns the lines that the game prints.
function program.play(folder, sku)
  folder:ok("pack", sku, "--exe", "game")
  return shell.lines(folder:sh { "./game", "build/" .. sku .. "/game.kea" })
end

return program
