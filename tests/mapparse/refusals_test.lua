-- What `keapack pack` and `keapack roots` make of links that use a project's generated IDs.
local check = require "support.check"
local shell = require "support.shell"
local Folder = require "support.folder"

local PROJECT = [[
project { name = "game", assets = "assets", %s }
import "*.txt" { tags = { side = "%s" } }
sku "main" {}
sku "loose" { allow_unstripped = true }
]]

local game = Folder.new {
  ["keapack.lua"] = PROJECT:format("", "front"),
  ["assets/a.txt"] = "a", ["assets/b.txt"] = "b", ["assets/c.txt"] = "c", ["assets/w.txt"] = "w",
  ["use.c"] = [[
    extern const char ID[] __attribute__((visibility("hidden")));
    const void *volatile NAME;
    __attribute__((constructor)) static void use(void) { NAME = ID; }
  ]],
  ["main.c"] = "int main(void) { return 0; }",
}
game:ok("ids", "-o", "ids")
local CC = "gcc -fPIC -ffunction-sections -fdata-sections "
game:sh(CC .. "-c main.c ids/assets_0.c -I" .. shell.quote(shell.root .. "/runtime"))
for name, id in pairs { a = "FILE_A_TXT", b = "FILE_B_TXT", c = "FILE_C_TXT",
                        w = "WEAK_FILE_W_TXT", tag = "TAG_SIDE_FRONT" } do
  game:sh(("%s -c use.c -DID=%s -DNAME=use_%s -o %s.o"):format(CC, id, name, name))
end

-- Writes NAME and NAME.map.
local function link(name, inputs, linker)
  game:sh(("%s -fuse-ld=%s -Wl,--gc-sections,-Map=%s.map assets_0.o %s -o %s"):format(
    linker == "lld" and "clang-19" or "gcc", linker or "bfd", name, inputs, name))
end

local function packed(...)
  game:ok("pack", "main", "-o", "out.kea", ...)
  return game:lines("ls", "out.kea")
end

local function refusal(...)
  return game:fails("pack", "main", "-o", "out.kea", ...)
end

-- Runs `body` while a file has other contents, or for nil is gone.
local function with_file(name, contents, body)
  local old = game:read(name)
  local _ <close> = setmetatable({}, { __close = function() game:write { [name] = old } end })
  if contents then game:write { [name] = contents } else game:sh("rm " .. name) end
  body()
end

link("game", "main.o a.o w.o")

for linker, title in pairs { bfd = "GNU ld", gold = "gold", lld = "lld", mold = "mold" } do
  check.test(linker .. ": the witnesses agree, and a link without stripping is refused", function()
    link("good", "main.o a.o w.o tag.o -s", linker)
    local out, err = game:ok("roots", "--map", "good.map", "--exe", "good")
    check.equal({ out, err }, { "FILE_A_TXT\nTAG_SIDE_FRONT\nWEAK_FILE_W_TXT\n", "" })
    link("whole", "main.o a.o -Wl,--no-gc-sections", linker)
    check.contains(refusal("--map", "whole.map", "--exe", "whole"), title .. " did not strip",
      "--gc-sections", "allow_unstripped")
    check.contains(refusal("--map", "whole.map", "--trust-map"), title .. " did not strip")
  end)
end

check.test("allow_unstripped ships everything, and roots lists it without canaries", function()
  link("whole", "main.o -Wl,--no-gc-sections")
  check.contains(refusal("--exe", "whole"), "the linker did not strip")
  game:ok("--strict", "pack", "loose", "--exe", "whole", "-o", "out.kea")
  check.equal(game:lines("ls", "out.kea"), { "a.txt", "b.txt", "c.txt", "w.txt" })
  local out = game:ok("roots", "--exe", "whole", "--map", "whole.map")
  check.contains(out, "FILE_C_TXT")
  check.lacks(out, "CANARY")
end)

check.test("either witness alone", function()
  check.contains(refusal("--map", "game.map"), "--exe", "--trust-map")
  check.contains(refusal("--trust-map"), "--exe")
  check.equal(packed("--map", "game.map", "--trust-map"), { "a.txt" })
  check.equal(packed("--exe", "game"), { "a.txt" })
end)

check.test("an old map", function()
  link("newer", "main.o b.o w.o")
  check.contains(refusal("--map", "game.map", "--exe", "newer"), "disagrees",
    "only in the map: FILE_A_TXT", "only in the executable: FILE_B_TXT", "link again")
end)

check.test("no live ID", function()
  link("idle", "main.o")
  check.contains(refusal("--map", "idle.map", "--exe", "idle"), "no live ID", "code = false")
  check.equal(game:lines("roots", "--map", "idle.map", "--exe", "idle"), {})
end)

check.test("a wasteful link gets a warning", function()
  link("wasteful", "main.o a.o -rdynamic")
  local _, err = game:ok("pack", "main", "--exe", "wasteful", "-o", "out.kea")
  check.contains(err, "sound but wasteful", "functions and tables", "-rdynamic")
end)

check.test("a stale strong ID or tag is an error, and a stale weak ID is not", function()
  game:sh "strip game -o stripped"
  with_file("assets/a.txt", nil, function()
    check.contains(refusal("--exe", "game"), "no longer has", "FILE_A_TXT", "keapack ids")
    check.contains(refusal("--exe", "stripped"), "the asset with GUID")
    check.contains(refusal("--map", "game.map", "--trust-map"), "FILE_A_TXT", "keapack ids")
  end)
  with_file("assets/w.txt", nil, function()
    check.equal(packed("--map", "game.map", "--exe", "game"), { "a.txt" })
  end)
  link("tagged", "main.o tag.o")
  with_file("keapack.lua", PROJECT:format("", "back"), function()
    check.contains(refusal("--exe", "tagged"), "no longer has", "TAG_SIDE_FRONT")
  end)
end)

check.test("the game's own symbols need ignore_symbols, and libc's do not", function()
  game:write { ["own.c"] = "int FILE_TABLE[4]; int main(void) { return FILE_TABLE[0]; }" }
  link("own", "own.c a.o -static")
  check.contains(refusal("--map", "own.map", "--exe", "own"), 'ignore_symbols = { "FILE_TABLE" }')
  with_file("keapack.lua", PROJECT:format('ignore_symbols = { "FILE_TABLE" }', "front"), function()
    check.equal(packed("--map", "own.map", "--exe", "own"), { "a.txt" })
  end)
  with_file("keapack.lua", PROJECT:format('ignore_symbols = { "FILE_A_TXT" }', "front"), function()
    check.equal(packed("--map", "game.map", "--trust-map"), { "a.txt" }, "a real ID still counts")
  end)
end)

check.test("shared libraries that hold IDs must be given", function()
  local NEEDS = "-Wl,--no-as-needed -L. -Llib -Wl,-rpath-link,lib "
  game:sh "mkdir lib staged"
  link("lib/libdeep.so", "-shared c.o")
  link("lib/libmiddle.so", "-shared " .. NEEDS .. "-ldeep")
  link("libbeside.so", "-shared b.o")
  for _, tags in ipairs { "enable", "disable" } do
    link("host", ("main.o a.o %s -lbeside -lmiddle -Wl,--%s-new-dtags,-rpath,'/absent:$ORIGIN/lib'")
      :format(NEEDS, tags))
    local err = refusal("--exe", "host", "--map", "host.map")
    check.contains(err, "add --exe libbeside.so", "lib/libdeep.so")
    check.lacks(err, "library libmiddle.so", "libc.so")
  end
  local all = { "a.txt", "b.txt", "c.txt" }
  check.equal(packed("--map", "libbeside.so.map", "--exe", "lib/libdeep.so", "--exe", "host",
    "--map", "host.map", "--exe", "./libbeside.so"), all)
  game:sh "cp libbeside.so staged"
  local staged = { "--exe", "host", "--exe", "lib/libdeep.so", "--exe", "staged/libbeside.so" }
  check.equal(packed(table.unpack(staged)), all)
  link("staged/libbeside.so", "-shared c.o")
  check.contains(refusal(table.unpack(staged)), "add --exe libbeside.so")
end)
