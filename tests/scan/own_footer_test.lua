local check = require "support.check"
local game = require "support.game"
local small_game = require "support.small_game"

-- `g save FILE WEAK NEEDS...` is the level editor, and `g load FILE PACK` the game.
local main = [[
#include "assets.h"
#include "kea.h"
#include <stdio.h>
int main(int count, char **words)
{
    unsigned char bytes[256];
    uint64_t guids[8];
    FILE *file = fopen(words[2], words[1][0] == 's' ? "wb" : "rb");
    if (words[1][0] == 's') {
        for (int i = 3; i < count; i++)
            guids[i - 3] = kea_name_guid(words[i]);
        fputs("needs unused.txt\n", file);
        return kea_write_footer(guids + 1, count - 4, guids, 1, bytes, sizeof bytes) ||
               !fwrite(bytes, kea_footer_size(count - 4, 1), 1, file) || fclose(file);
    }
    kea_pack *pack;
    kea_asset asset;
    kea_footer footer;
    size_t missing;
    if (kea_open(words[3], NULL, &pack) || kea_get(pack, &FILE_A_TXT, &asset) ||
        kea_read_footer(bytes, fread(bytes, 1, sizeof bytes, file), &footer) ||
        kea_footer_missing(pack, &footer, guids, 8, &missing))
        return 1;
    for (size_t i = 0; i < missing; i++)
        printf("%016llx", (unsigned long long)guids[i]);
    kea_close(pack);
    return 0;
}
]]

local built
local function project()
  if built then return built end
  built = small_game.new('game { sources = "src/*.c" }\nsku "s" {}\n'
    .. 'sku "more" { code = false, keep = { "a.txt", "b.txt" } }\n'
    .. 'sku "level" { code = false, keep = optional "*.ref" }\n' .. game.scanner,
    { ["src/main.c"] = main })
  built:ok("build", "s", "more")
  return built
end

check.test("a game tells whether its packs can load a player's level", function()
  local folder = project()
  folder:sh "build/s/g save mine unused.txt a.txt b.txt"
  check.equal(folder:sh "build/s/g load mine build/s/g.kea", game.guid "b.txt")
  check.equal(folder:sh "build/s/g load mine build/more/g.kea", "")
  check.contains(folder:ok("deps", "mine"), "mine: needs b.txt -> b.txt", "mine: weak unused.txt")
end)

check.test("a file with a footer is taken at its word, and ships whole", function()
  local folder = project()
  folder:sh "build/s/g save assets/l.ref a.txt B.txt"
  folder:ok("pack", "level")
  check.equal(folder:lines("ls", "build/level/g.kea"), { "b.txt", "l.ref" })
  check.equal(folder:ok("cat", "build/level/g.kea", "l.ref"), folder:read "assets/l.ref")
end)

check.test("a footer that is damaged or dangles fails the build", function()
  local folder = project()
  folder:sh "build/s/g save assets/l.ref a.txt gone.txt"
  check.contains(folder:fails("pack", "level"), game.guid "gone.txt")
  local whole = folder:read "assets/l.ref"
  for _, bytes in ipairs { whole .. "\r\n", whole:sub(-30), whole:sub(1, -30) .. whole:sub(-28) } do
    check.contains(folder:write { ["assets/l.ref"] = bytes }:fails("pack", "level"), "is damaged")
  end
  local lua = folder:read "keapack.lua":gsub('name = "g"', '%0, allow_missing = "gone.txt"')
  folder:write { ["assets/l.ref"] = whole, ["keapack.lua"] = lua }
  check.equal(folder:json("pack", "level").holes[1].name, "gone.txt")
end)
