-- `build` must notice a file that was replaced by an older one.
local check = require "support.check"
local game = require "support.small_game"

local function function_using(name, id)
  return ('#include "assets.h"\nconst void *%s(void) { return &FILE_%s_TXT; }\n'):format(name, id)
end

local files = {
  ["src/main.c"] = [[#include "choice.h"
    const void *source(void), *sought(void), *thin(void), *listed(void), *volatile used;
    int main(void) { used = header(), used = source(), used = sought(), used = thin();
                     used = listed(); }]],
  ["list.rsp"] = "-llisted",
}
for _, name in ipairs { "header", "source", "sought", "thin", "listed" } do
  for _, age in ipairs { "first", "older" } do
    files[("assets/%s_%s.txt"):format(age, name)] = ""
    files[("%s/%s.c"):format(age, name)] = function_using(name, (age .. "_" .. name):upper())
  end
end
local folder = game.new([[sku "s" { sources = "src/*.c", cflags = "-Llib",
  libs = { "sought", "thin" }, ldflags = "@list.rsp" }]], files)
folder:ok("ids", "-o", "ids")
folder:sh [[for age in first older; do
              (cd $age && gcc -I../ids -c sought.c thin.c listed.c && ar rc libsought.a sought.o &&
               ar rc liblisted.a listed.o && ar rcT libthin.a thin.o) || exit 1
            done
            touch -d 2001-01-01 older/* && cp first/source.c src && mv first lib &&
            ln -s ../lib/header.c src/choice.h]]
folder:ok "build"

for _, case in ipairs {
  { "header", "ln -sf ../older/header.c src/choice.h" },
  { "source", "cp -p older/source.c src" },
  { "sought", "mv older/libsought.a lib" },
  { "thin", "mv older/thin.o lib" },
  { "listed", "mv older/liblisted.a lib" },
} do
  check.test(case[2], function()
    folder:sh(case[2])
    folder:ok "build"
    local listing = folder:ok("ls", "build/s/g.kea")
    check.contains(listing, "older_" .. case[1])
    check.lacks(listing, "first_" .. case[1])
  end)
end

check.test("a further build compiles and links nothing", function()
  local out, err = folder:ok "build"
  check.lacks(out .. err, "compile", "link")
end)
