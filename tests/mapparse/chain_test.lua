local check = require "support.check"
local game = require "support.game"
local shell = require "support.shell"

local sources = {
  ["src/main.c"] = [[
#include "ids/assets.h"
void play_demo(int), pick(int), walk(void), shifted(long);
const void *volatile use;
int main(int count, char **arguments) {
  play_demo(count);
  pick(count);
  walk();
  shifted(count);
  use = &FILE_DIRECT;
  return 0;
}
__attribute__((constructor)) static void early(void) { use = &FILE_EARLY; }
]],
  ["src/demo.c"] = [[
#include "ids/assets.h"
extern const void *volatile use;
static const AssetID *const demo_levels[] = {&FILE_ONE, &FILE_TWO, &FILE_ONE};
static const AssetID *const walked[] = {&FILE_W, &FILE_TWO, &FILE_W};
static const AssetID *const from_one[] = {&FILE_SHIFTED, &FILE_TWO, &FILE_TWO};
void dead(void) { use = &FILE_ONE; }
static void load(int level) { use = demo_levels[level]; }
void play_demo(int level) { load(level); }
void walk(void) { for (const AssetID *const *p = walked; p != walked + 3 && use; p++) use = *p; }
void shifted(long n) { use = from_one[n - 1]; }
static const AssetID *choose(int n) {
  switch (n) {
  case 0: return &FILE_TWO; case 1: return &FILE_CASE; case 2: return &FILE_P;
  case 3: return &FILE_Q; case 4: return &FILE_R; default: return 0;
  }
}
void pick(int n) { use = choose(n); }
]],
}

local function project(files)
  local assets = {}
  for name in ("one two w shifted case p q r direct early"):gmatch "%S+" do assets[name] = name end
  local folder = game.new(assets, 'sku "s" {}\nsku "cut" { exclude = "one" }')
  folder:write(files or sources):ok("ids", "-o", "ids")
  return folder
end

local function link(folder, compiler)
  folder:sh(compiler .. " -I. -ffunction-sections -fdata-sections -Wl,--gc-sections \z
                         src/* ids/assets_0.c -o game")
  folder:ok("pack", "s", "--exe", "game")
  return folder
end

-- The line about the code, and the note.
local function why(folder, asset)
  local out, err = folder:ok("why", "s", asset)
  return out:match "[^\n]*", (err:gsub("this describes s.s last pack[^\n]*\n", ""))
end

local function names(folder, asset)
  return (why(folder, asset):gsub(" %b()", ""))
end

local whole = "main > play_demo (src/main.c:5) > load (src/demo.c:8) > demo_levels (src/demo.c:7) \z
               > FILE_ONE"
local traced = " -g -Wl,--emit-relocs"

for _, compiler in ipairs {
  "gcc -O0", "gcc -O2 -fno-pie -no-pie", "gcc -O2 -flto", "gcc -O2 -flto -fuse-ld=mold",
  "clang-19 -O0 -fPIC -fuse-ld=lld", "clang-19 -O2 -flto -fuse-ld=lld",
  "aarch64-linux-gnu-gcc -O2", "clang-19 --target=aarch64-linux-gnu -O2 -fuse-ld=lld",
} do
  check.test("the chain from main with " .. compiler, function()
    if shell.run("command -v " .. compiler:match "%S+").status ~= 0 then check.skip "absent" end
    local folder = link(project(), compiler .. traced)
    check.equal({ why(folder, "one") }, { whole, "" })
    check.contains(names(folder, "w"), "main > walk > ")
    check.equal(names(folder, "direct"), "main > FILE_DIRECT")
    check.equal(names(folder, "shifted"), "main > shifted > from_one > FILE_SHIFTED")
    -- GCC's debug information may credit the switch's table to the caller.
    check.equal(names(folder, "case"):gsub("choose > ", ""), "main > pick > FILE_CASE")
    local chain, note = why(folder, "early")
    check.equal(chain:match "early .*", "early > FILE_EARLY (src/main.c:12)")
    check.contains(note, "constructor")
  end)
end

check.test("the error about an excluded asset has the chain", function()
  local folder = link(project(), "gcc" .. traced)
  check.contains(folder:fails("pack", "cut", "--exe", "game"), whole)
end)

check.test("a stripped executable is explained by its twin, if from the same link", function()
  local folder = link(project(), "gcc -Wl,--build-id" .. traced)
  folder:sh "mv game game.debug && strip -o game game.debug"
  folder:ok("pack", "s", "--exe", "game")
  check.equal(why(folder, "one"), whole)
  local chain, note = why(link(folder, "gcc -O1 -s -Wl,--build-id"), "one")
  check.equal(chain, "FILE_ONE, live in the code")
  check.contains(note, "game.debug does not share its build ID")
end)

check.test("with less to go on, the note names the flag that tells more", function()
  local folder = project()
  local chain, note = why(link(folder, "gcc -fPIC -fuse-ld=mold -Wl,--emit-relocs"), "one")
  check.equal(chain, "main > play_demo > load > demo_levels > FILE_ONE")
  check.contains(note, "-g")
  chain, note = why(link(folder, "gcc -fPIE -pie -fuse-ld=gold"), "one")
  check.equal(chain, "demo_levels > FILE_ONE")
  check.contains(note, "the ID is in game", "--emit-relocs")
end)

check.test("a library's chain starts at the function that it exports", function()
  local folder = project { ["src/a.c"] = '#include "ids/assets.h"\n'
    .. "const void *plug_in(void) { return &FILE_ONE; }\n",
    exports = "{ global: plug_in; local: *; };" }
  link(folder, "gcc -shared -fPIC -Wl,--version-script=exports" .. traced)
  local chain, note = why(folder, "one")
  check.equal(chain, "plug_in > FILE_ONE (src/a.c:2)")
  check.contains(note, "exported")
end)

check.test("C++ is demangled, and virtual calls go through the vtable", function()
  local folder = project { ["src/a.cpp"] = [[
#include "ids/assets.h"
namespace ui { struct Menu { virtual const void *art(int) { return &FILE_ONE; } }; }
int main() { ui::Menu menu, *volatile shown = &menu; return !shown->art(1); }
]] }
  check.contains(names(link(folder, "gcc -O1 -fno-rtti -fno-exceptions" .. traced), "one"),
    "main > ", "vtable for ui::Menu > ui::Menu::art > FILE_ONE")
end)

check.test("a stripped function's lines are not given for code at the same address", function()
  local folder = project { ["src/a.c"] = '#include "ids/assets.h"\nconst void *volatile use;\n'
    .. "int main(void) { use = &FILE_ONE; }\nvoid dead(void) {\n"
    .. ("use = 0;\n"):rep(900) .. "}" }
  check.equal(why(link(folder, "gcc" .. traced), "one"), "main > FILE_ONE (src/a.c)")
end)

check.test("for Windows, the note names the module and the linker's flag", function()
  local folder = project()
  folder:sh "x86_64-w64-mingw32-gcc -O2 -flto -I. src/* ids/assets_0.c -o game.exe"
  folder:write { ["keapack.lua"] = 'project { name = "g" } sku "s" { allow_unstripped = true }' }
  folder:ok("pack", "s", "--exe", "game.exe")
  check.contains(select(2, why(folder, "one")), "the ID is in game.exe", "--cref")
end)
