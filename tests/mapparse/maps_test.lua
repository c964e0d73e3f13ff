-- `keapack roots --prefix` on what real linkers write for IDs that are plain variables.
local check = require "support.check"
local shell = require "support.shell"
local Folder = require "support.folder"

local LINKERS = { "bfd", "gold", "lld", "mold" }
local LIVE = { "FILE_A", "FILE_POINTER", "FILE_STATIC", "FILE_WITH_A_NAME_THAT_WRAPS", "FILE_Z" }

local game = Folder.new { ["game.c"] = [[
#define V volatile
V int FILE_A = 1, FILE_Z, FILE_D = 2, FILE_DEAD_WITH_A_NAME_THAT_WRAPS = 3, FILE_IN_DEAD_CODE;
V int MY_FILE_A2 = 4, FILE_LOOK$ALIKE = 5;
const int FILE_WITH_A_NAME_THAT_WRAPS = 6;
V int *const FILE_DEAD_POINTER = &FILE_D, *const FILE_POINTER = &FILE_A;
static V int FILE_STATIC = 7;
const V void *V sink;
int dead(void) { return FILE_IN_DEAD_CODE; }
int main(void)
{
    sink = &FILE_Z, sink = &FILE_WITH_A_NAME_THAT_WRAPS, sink = &FILE_POINTER;
    sink = &FILE_STATIC, sink = &MY_FILE_A2, sink = &FILE_LOOK$ALIKE, sink = "FILE_TEXT";
#ifdef MORE
    sink = &FILE_D;
#endif
    return 0;
}
]] }

local OBJECT = "my FILE_FOLDER/FILE_OBJECT.o"
game:sh "mkdir 'my FILE_FOLDER'"
game:sh("gcc -ffunction-sections -fdata-sections -c game.c -o " .. shell.quote(OBJECT))

-- Writes NAME and NAME.map.
local function link(name, linker, flags, env)
  local compiler = linker == "lld" and "clang-19" or "gcc"
  game:sh(("%s -fuse-ld=%s -Wl,--gc-sections,-Map=%s.map %s -o %s"):format(compiler, linker, name,
    flags, name), env)
end

local function roots(...) return game:lines("roots", "--prefix", "FILE_", ...) end
local function refusal(...) return game:fails("roots", "--prefix", "FILE_", ...) end

local function roots_of_text(text)
  game:write { ["edited.map"] = text }
  return roots("--map", "edited.map")
end

local SOURCE = "-ffunction-sections -fdata-sections game.c "

for _, linker in ipairs(LINKERS) do
  link(linker, linker, shell.quote(OBJECT) .. (linker == "mold" and "" or " -Wl,--cref"))

  check.test(linker .. ": the map has the live IDs only, and the executable agrees", function()
    check.contains(game:read(linker .. ".map"), "FILE_OBJECT.o", "FILE_LOOK$ALIKE")
    check.equal(roots("--map", linker .. ".map"), LIVE)
    check.equal(roots("--exe", linker, "--map", linker .. ".map"), LIVE)
  end)

  check.test(linker .. ": LTO", function()
    link("lto", linker, SOURCE .. "-O2 -flto" .. (linker == "lld" and "" or " -flto-partition=max"))
    check.equal(roots("--map", "lto.map", "--exe", "lto"), LIVE)
  end)

  check.test(linker .. ": a map as editors and shells save it", function()
    local map = game:read(linker .. ".map"):gsub("\n", "\r\n")
    check.equal(roots_of_text("\xef\xbb\xbf" .. map:gsub("my ", "m\xe9\xff ")), LIVE)
    check.equal(roots_of_text("\xff\xfe" .. map:gsub(".", "%0\0")), LIVE)
    check.equal(roots_of_text((map:gsub(".", "\0%0"))), LIVE)
  end)
end

check.test("translated headings", function()
  for _, linker in ipairs { "bfd", "gold" } do
    for _, language in ipairs { "fr", "ja" } do
      link("local", linker, shell.quote(OBJECT), { LC_ALL = "C.UTF-8", LANGUAGE = language })
      if game:read("local.map"):find "Discarded input" then
        check.skip "the linker's translations are not installed"
      end
      check.equal(roots("--map", "local.map"), LIVE)
    end
  end
end)

check.test("a linker script with memory regions and an ID at address 0", function()
  game:write {
    ["rom.c"] = "const int FILE_FIRST = 1, FILE_DEAD = 2;\n"
      .. "const void *start(void) { return &FILE_FIRST; }",
    ["rom.ld"] = "MEMORY { rom : ORIGIN = 0, LENGTH = 1M }\n"
      .. "SECTIONS { .rodata : { *(.rodata.*) } > rom .text : { *(.text*) } > rom }",
  }
  for _, linker in ipairs { "bfd", "gold", "lld" } do
    link("rom", linker, "-fdata-sections rom.c -static -nostdlib -Wl,-e,start,--build-id=none "
      .. "-fno-asynchronous-unwind-tables -T rom.ld")
    check.equal(roots("--map", "rom.map"), { "FILE_FIRST" }, linker)
  end
end)

check.test("a static C library adds nothing, and a function is no ID", function()
  game:write { ["open.c"] = "__attribute__((constructor)) void FILE_open(void) {}" }
  link("static", "bfd", shell.quote(OBJECT) .. " open.c -static")
  check.equal(roots("--map", "static.map", "--exe", "static"), LIVE)
end)

check.test("lines longer than the buffer, and rows across its edge", function()
  local head, rows = game:read("lld.map"):match "^(.-\n)(.*)$"
  local long = "0 0 0 1 " .. ("x"):rep(600000) .. (" "):rep(17) .. "FILE_TAIL\n"
  local edge = 128 * 1024 - #head - rows:find("FILE_Z", 1, true)
  check.equal(roots_of_text(head .. long .. rows), LIVE)
  check.equal(roots_of_text(head .. ("\n"):rep(edge) .. rows), LIVE)
end)

check.test("standard input, JSON, an empty list and wrong use", function()
  local piped = game:sh("cat gold.map | " .. shell.quote(shell.keapack)
    .. " roots --prefix FILE_ --map -")
  check.equal(shell.lines(piped), LIVE)
  check.equal(game:json("roots", "--prefix", "FILE_", "--exe", "bfd"), LIVE)
  check.equal(game:json("roots", "--prefix", "NONE_", "--map", "bfd.map"), {})
  check.contains(game:misused "roots", "--map or --exe")
end)

check.test("maps that cannot be trusted", function()
  local map = game:read "bfd.map"
  game:write { ["empty.map"] = "", ["cut.map"] = map:match "^(.*)OUTPUT%(",
               ["two.map"] = map .. game:read "lld.map" }
  check.contains(refusal("--map", "empty.map"), "empty.map", "is empty")
  check.contains(refusal("--map", "cut.map"), "GNU ld map is cut off", "link again")
  check.contains(refusal("--map", "two.map"), "a second map")
  check.contains(refusal("--map", "bfd"), "not a map", "--exe")
  check.contains(refusal("--map", "absent.map"), "absent.map")
end)

check.test("a map from another link", function()
  link("more", "bfd", SOURCE .. "-DMORE")
  check.contains(refusal("--map", "bfd.map", "--exe", "more"), "only in the executable: FILE_D")
  check.contains(refusal("--map", "more.map", "--exe", "bfd"), "only in the map: FILE_D")
  check.contains(refusal("--map", "bfd.map", "--map", "lld.map", "--exe", "bfd", "--exe", "more"),
    "only in the executable: FILE_D")
  check.equal(#roots("--map", "bfd.map", "--exe", "more", "--exe", "bfd"), #LIVE + 1)
end)

check.test("a stripped executable has no names", function()
  game:sh "strip bfd -o stripped"
  check.contains(refusal("--exe", "stripped"), "no symbol names", "--map")
  local out, err = game:ok("roots", "--prefix", "FILE_", "--exe", "stripped", "--map", "bfd.map")
  check.equal(shell.lines(out), LIVE)
  check.contains(err, "unchecked")
end)

check.test("what is not a linked program", function()
  game:write { ["run.sh"] = "#!/bin/sh\n", empty = "", half = game:read("bfd"):sub(1, 9000) }
  game:sh("ar rc game.a " .. shell.quote(OBJECT))
  game:sh "clang-19 -c game.c -flto -o bitcode.o"
  game:sh "clang-19 -c game.c --target=x86_64-pc-windows-msvc -o coff.o"
  game:sh "clang-19 -c game.c --target=arm64-apple-macos12 -o macho.o"
  for file, cause in pairs {
    [OBJECT] = "an object file", ["bitcode.o"] = "an object file", ["coff.o"] = "an object file",
    ["macho.o"] = "an object file", ["game.a"] = "an archive", ["run.sh"] = "a script",
    ["bfd.map"] = "a text file", empty = "an empty file", half = "cut off",
  } do
    check.contains(refusal("--exe", file), cause)
  end
end)
