-- Every dialect of map, as real linkers write it for one awkward program.
local check = require "support.check"
local shell = require "support.shell"
local Folder = require "support.folder"

local LIVE = { "FILE_A", "FILE_AB", "FILE_STATIC", "FILE_WITH_A_NAME_THAT_WRAPS" }

local game = Folder.new {
  ["keapack.lua"] = 'project { name = "game", assets = "assets" }\nsku "main" {}',
  ["assets/a.txt"] = "a", ["assets/b.txt"] = "b",
  ["game.c"] = [[
#ifdef __MINGW32__
#define DEAD(name) __attribute__((selectany, section(".rdata$" #name))) extern const int name = 9
#else
#define DEAD(name) volatile int name = 9
#endif
DEAD(FILE_DEAD);
DEAD(FILE_DEAD_WITH_A_NAME_THAT_WRAPS);
volatile int FILE_A = 1, FILE_AB = 2, FILE_WITH_A_NAME_THAT_WRAPS = 3;
volatile int MY_FILE_A = 4, FILE_LOOK$ALIKE = 5, _FILE_UNDER = 6;
static volatile int FILE_STATIC = 7;
const volatile void *volatile sink;
__attribute__((noinline)) void keep(const volatile void *what) { sink = what; }
int start(void)
{
    keep(&FILE_A), keep(&FILE_AB), keep(&FILE_WITH_A_NAME_THAT_WRAPS), keep(&FILE_STATIC);
    keep(&MY_FILE_A), keep(&FILE_LOOK$ALIKE), keep(&_FILE_UNDER);
    keep("FILE_TEXT"), keep("_FILE_TEXT"), keep("a FILE_TEXT"), keep("\xff] _FILE_TEXT");
    keep("\n0x100 0x8 [  1] _FILE_TEXT\n");
    return sink != 0;
}
]],
  ["use.c"] = "extern const char FILE_A_TXT[];\nconst void *start(void) { return FILE_A_TXT; }",
}

local OBJECTS = "my \xe9 FILE_FOLDER"
game:sh("mkdir " .. shell.quote(OBJECTS))

local function clang(target) return "clang-19 -w --target=" .. target end
local LLD_LINK = "lld-link-19 /entry:start /subsystem:console /opt:ref /out:game.bin "
local MINGW_LD = "x86_64-w64-mingw32-ld --gc-sections --cref -Map=game.map -o game.bin "
local LD64 = "ld64.lld-19 -arch arm64 -platform_version macos 12 12 -e _start -map game.map "
  .. "-o game.bin "
local WASM_LD = "wasm-ld-19 --no-entry --export=start -Map=game.map -o game.bin "
local X64, X86 = clang "x86_64-pc-windows-msvc", clang "i686-pc-windows-msvc"

local MINGW = { name = "MinGW ld", cc = "x86_64-w64-mingw32-gcc -w", ld = MINGW_LD .. "-e start" }
local MAP = { name = "/map", cc = X64, ld = LLD_LINK .. "/map:game.map", endless = true }
local LLDMAP = { name = "/lldmap", cc = X64, ld = LLD_LINK .. "/lldmap:game.map", endless = true }
local MACHO = { name = "ld64.lld", cc = clang "arm64-apple-macos12", ld = LD64 .. "-dead_strip" }
local WASM = { name = "wasm-ld", cc = clang "wasm32", ld = WASM_LD }

local function link(tools, sources, flags, env)
  local objects = {}
  for i, source in ipairs(sources or { "game.c" }) do
    objects[i] = shell.quote(("%s/FILE_OBJECT_%d.o"):format(OBJECTS, i))
    game:sh(("%s -ffunction-sections -fdata-sections %s -c %s -o %s"):format(tools.cc, flags or "",
      source, objects[i]))
  end
  game:sh(tools.ld .. " " .. table.concat(objects, " "), env)
  return game:read "game.map"
end

-- The IDs, and standard error.
local function roots(map)
  game:write { ["edited.map"] = map }
  local out, err = game:ok("roots", "--prefix", "FILE_", "--map", "edited.map")
  return shell.lines(out), err
end

local function refusal(map)
  game:write { ["edited.map"] = map }
  return game:fails("roots", "--prefix", "FILE_", "--map", "edited.map")
end

local function check_every_form(map, expected)
  local crlf = map:gsub("\n", "\r\n")
  for form, text in pairs {
    plain = map, crlf = "\xef\xbb\xbf" .. crlf, little = "\xff\xfe" .. crlf:gsub(".", "%0\0"),
    big = crlf:gsub(".", "\0%0"),
  } do
    check.equal((roots(text)), expected, form)
  end
  game:write { ["piped.map"] = map }
  check.equal(shell.lines(game:sh("cat piped.map | " .. shell.quote(shell.keapack)
    .. " roots --prefix FILE_ --map - 2>/dev/null")), expected)
end

for _, tools in ipairs {
  MINGW, MAP, LLDMAP, MACHO, WASM,
  { name = "MinGW ld, x86", cc = MINGW.cc .. " -m32",
    ld = MINGW_LD:gsub("x86_64", "i686") .. "-e _start" },
  { name = "/map, x86", cc = X86, ld = MAP.ld, endless = true },
  { name = "/lldmap, x86", cc = X86, ld = LLDMAP.ld, endless = true },
  { name = "lld for MinGW", cc = clang "x86_64-w64-mingw32", endless = true,
    ld = "ld.lld-19 -m i386pep -e start --gc-sections -Map=game.map -o game.bin" },
} do
  check.test(tools.name .. ": the live IDs only, however the map was saved", function()
    local map = link(tools)
    check.contains(map, "FILE_LOOK$ALIKE", "_FILE_UNDER", "FILE_OBJECT")
    check_every_form(map, LIVE)
    check.equal(select(2, roots(map)):find "no end marker" ~= nil, tools.endless == true)
  end)

  if tools.cc:find "^clang" then
    check.test(tools.name .. ": LTO", function()
      check.equal((roots(link(tools, nil, "-O2 -flto"))), LIVE)
    end)
  end
end

check.test("MinGW ld: LTO, and translated headings", function()
  local tools = { cc = MINGW.cc, ld = MINGW.cc .. " -O2 -flto -flto-partition=max -fdata-sections "
    .. "-nostdlib -Wl,-e,start,--gc-sections,-Map=game.map" }
  check.equal((roots(link(tools, nil, "-O2 -flto"))), LIVE)
  local map = link(MINGW):gsub("Discarded input sections", "Sections d'entr\xe9e ignor\xe9es")
    :gsub("Memory Configuration", "メモリ設定"):gsub("Linker script and memory map", "链结器命令稿")
  check.equal((roots(map)), LIVE)
  check.contains(refusal(map:match "^(.*)OUTPUT%("), "MinGW ld map is cut off", "-Wl,-Map=FILE")
end)

check.test("MinGW ld, x86: symbol rows alone, with and without their underscores", function()
  game:write { ["plain.c"] = "int FILE_A = 1, _FILE_UNDER = 2; int start(void) { return FILE_A; }" }
  local cc = MINGW.cc .. " -m32"
  for _, flag in ipairs { "--demangle", "--no-demangle" } do
    local ld = MINGW_LD:gsub("x86_64", "i686") .. "-e _start " .. flag
    check.equal((roots(link({ cc = cc, ld = ld }, { "plain.c" }, "-fno-data-sections"))),
      { "FILE_A" }, flag)
  end
end)

check.test("C++ globals, whose names Microsoft's compiler mangles", function()
  game:write { ["game.cpp"] = [[
    int FILE_A = 1, *FILE_POINTER, FILE_DEAD;
    namespace other { int FILE_INSIDE; }
    int FILE_function() { static int FILE_LOCAL; return FILE_LOCAL++; }
    extern "C" int start() { return FILE_A + *FILE_POINTER + other::FILE_INSIDE + FILE_function(); }
  ]] }
  for _, tools in ipairs { MAP, LLDMAP } do
    check.equal((roots(link(tools, { "game.cpp" }))), { "FILE_A", "FILE_POINTER" }, tools.name)
  end
end)

check.test("two maps in one file", function()
  local maps = { link(MINGW), link(MAP), link(LLDMAP), link(MACHO), link(WASM) }
  for i, first in ipairs(maps) do
    for j, second in ipairs(maps) do
      -- Two of /map cannot be told from one, and give the IDs of both.
      if i ~= 2 or j ~= 2 then check.contains(refusal(first .. second), "a second map") end
    end
  end
end)

check.test("--trust-map needs a map that shows its end", function()
  game:ok("ids", "-o", "ids")
  local function pack(tools, ...)
    link(tools, { "use.c", "ids/assets_0.c" },
      "-ffreestanding -I" .. shell.quote(shell.root .. "/runtime"))
    return game:run("pack", "main", "-o", "out.kea", "--map", "game.map", ...)
  end
  local function check_packs(tools, ...)
    game:sh "rm -f out.kea"
    local result = pack(tools, ...)
    check.equal(result.status, 0, result.err)
    check.equal(game:lines("ls", "out.kea"), { "a.txt" })
  end
  for _, tools in ipairs { MINGW, MACHO, WASM } do check_packs(tools, "--trust-map") end
  local stripped = { cc = WASM.cc, ld = WASM_LD .. "--strip-all" }
  for tools, cause in pairs { [MAP] = "no end marker", [LLDMAP] = "no end marker",
                              [stripped] = "without --strip-all" } do
    local result = pack(tools, "--trust-map")
    check.equal(result.status, 1)
    check.contains(result.err, cause, "--exe")
    check_packs(tools, "--exe", "game.bin")
  end
  check.contains(pack({ cc = MACHO.cc, ld = LD64 }, "--trust-map").err, "-Wl,-dead_strip")
  check.contains(pack({ cc = MACHO.cc, ld = LD64 }, "--exe", "game.bin").err, "did not strip")
end)

check.test("the first custom section of a shared wasm module is not its end", function()
  local map = link({ cc = WASM.cc, ld = WASM_LD .. "-shared --experimental-pic" }, nil,
    "-fPIC -fvisibility=hidden")
  check.equal((roots(map)), LIVE)
  check.contains(refusal(map:match "^.-CUSTOM%(dylink.-\n"), "may be cut off")
end)

-- The linkers below do not run on Linux, so their maps are written by hand.
check.test("link.exe", function()
  check_every_form([[
 FILE_GAME

 Timestamp is 60000000 (Thu Jan 14 08:25:36 2021)

 Preferred load address is 00400000

 Start         Length     Name                   Class
 0001:00000000 00000100H .text$mn                CODE
 0002:00000000 00000100H .rdata                  DATA

  Address         Publics by Value              Rva+Base       Lib:Object

 0000:00000000       _FILE_ABSOLUTE             00000000     <absolute>
 0001:00000000       _FILE_open                 00401000 f i my game.obj
 0002:00000000       _FILE_A                    00402000     f ids:FILE_OBJECT.obj
 0002:00000000       _FILE_WITH_A_NAME_THAT_WRAPS 00402000     ids.obj
 0002:00000020       ??_C@_09ABCDEFGH@FILE_TEXT@ 00402020     game.obj
 0002:00000030       __imp__FILE_IMPORTED       00402030     other:other.dll
 0002:00000040       ?FILE_AB@@3HC              00402040     <common>

 entry point at        0001:00000000

 Static symbols

 0002:00000060       _FILE_STATIC               00402060     ids.obj
]], LIVE)
end)

check.test("ld64 and ld-prime", function()
  local map = ([[
# Path: /my game/FILE_GAME
# Arch: arm64
# Object files:
[  0] linker synthesized
[  1] /my game/[old] _FILE_OBJECT.o
# Sections:
# Address|Size    |Segment|Section
0x100001000|0x00000100|__TEXT|__const
# Symbols:
# Address|Size    |File  Name
0x100000F00|0x00000010|[  1] -[Game load:] _FILE_METHOD
0x100000F10|0x0000000C|[  1] _FILE_imported.stub
0x100001000|0x00000020|[  1] _FILE_A
0x100001000|0x00000000|[  0] _FILE_AB
0x100001020|0x00000020|[1234] _FILE_WITH_A_NAME_THAT_WRAPS
0x100001040|0x00000020|[  1] _FILE_STATIC.llvm.123
0x100001060|0x00000020|[  1] literal string: _FILE_TEXT
_FILE_SECOND_LINE_OF_TEXT
0x100001080|0x00000008|[  1] anon
0x100004000|0x00000008|[  1] _FILE_IMPORTED.got

# Dead Stripped Symbols:
#        |Size    |File  Name
<<dead>>|0x00000020|[  1] _FILE_DEAD
<<dead>>|0x00000020|[  1] _FILE_A
]]):gsub("|", "\t")
  check_every_form(map, LIVE)
  check.equal((roots((map:gsub("<<dead>>", "%0 ")))), LIVE)
end)

check.test("maps that Microsoft's and Apple's own linkers wrote", function()
  local samples = os.getenv "KEAPACK_SAMPLES" or check.skip "KEAPACK_SAMPLES is not set"
  local function sample(name, prefix)
    return game:lines("roots", "--prefix", prefix, "--map", samples .. "/maps/" .. name .. ".map")
  end
  for _, name in ipairs { "ld64", "ld-prime" } do check.equal(sample(name, "main"), { "main" }) end
  for _, name in ipairs { "msvc-x64", "msvc-x86" } do
    check.equal(sample(name, "protect"), {}, "a function")
    check.equal(sample(name, "__AbsoluteZero"), {})
    check.equal(sample(name, "_GUID_"), { "_GUID_d57c7288_d4ad_4768_be02_9d969532d960",
                                          "_GUID_dc1c5a9c_e88a_4dde_a5a1_60f82a20aef7" })
  end
end)
