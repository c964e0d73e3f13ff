-- The executable as a witness in each file format: ELF, PE, Mach-O and WebAssembly.
local check = require "support.check"
local Folder = require "support.folder"

local game = Folder.new {
  ["keapack.lua"] = 'project { name = "game", assets = "assets" }\nsku "main" {}',
  ["assets/a.txt"] = "a", ["assets/b.txt"] = "b", ["assets/c.txt"] = "c",
  ["use.c"] = [[
    extern const char ID[] __attribute__((visibility("hidden")));
    const void *CALLS(void);
    #ifdef _WIN32
    __declspec(dllexport)
    #else
    __attribute__((visibility("default")))
    #endif
    const void *NAME(void) { return CALLS() ? ID : 0; }
  ]],
  ["end.c"] = "const void *end(void) { return end; }",
  ["main.c"] = "const void *a(void); int main(void) { return !a(); }",
}
game:ok("ids", "-o", "ids")

local SECTIONS = " -ffunction-sections -fdata-sections"
local CLANG = "clang-19 -ffreestanding --target="
local APPLE = "ld64.lld-19 -platform_version macos 12 12 -fixup_chains -arch "
local TARGETS = {
  elf = { cc = "gcc -fPIC", link = "gcc", strip = "-Wl,--gc-sections", format = "ELF" },
  mingw = { cc = "x86_64-w64-mingw32-gcc -fno-asynchronous-unwind-tables", format = "PE",
            link = "x86_64-w64-mingw32-gcc", strip = "-Wl,--gc-sections" },
  msvc = { cc = CLANG .. "x86_64-pc-windows-msvc", out = "/out:", format = "PE",
           link = "lld-link-19 /entry:main /subsystem:console /opt:noref", strip = "/OPT:REF" },
  x86 = { cc = CLANG .. "i686-pc-windows-msvc", out = "/out:", format = "PE",
          link = "lld-link-19 /entry:main /subsystem:console /opt:noref", strip = "/OPT:REF" },
  arm64 = { cc = CLANG .. "arm64-apple-macos12", link = APPLE .. "arm64", strip = "-dead_strip",
            format = "Mach-O" },
  x86_64 = { cc = CLANG .. "x86_64-apple-macos12", link = APPLE .. "x86_64", strip = "-dead_strip",
             format = "Mach-O" },
  wasm = { cc = CLANG .. "wasm32", link = "wasm-ld-19 --no-entry --export=main --no-gc-sections",
           strip = "--gc-sections", format = "WebAssembly" },
}

-- Each target works in a folder of its name.
local function run(target, command)
  game:sh(("mkdir -p %s && cd %s && %s"):format(target, target, command))
end

local function compile(target, source, object, flags)
  run(target, ("%s %s -c ../%s -o %s"):format(TARGETS[target].cc, flags or SECTIONS, source,
    object))
end

-- An object whose function `name` uses that asset's ID and calls another function.
local function user(target, name, calls, asset)
  local object = name .. "_" .. calls .. (asset or "") .. ".o"
  compile(target, "use.c", object, ("%s -w -DNAME=%s -DCALLS=%s -DID=FILE_%s_TXT"):format(
    SECTIONS, name, calls, (asset or name):upper()))
  return object .. " "
end

local BASE = "main.o a_end.o end.o "
local function link(target, name, inputs, unstripped)
  local tools = TARGETS[target]
  run(target, ("%s %s %s %s%s"):format(tools.link, unstripped and "" or tools.strip, inputs,
    tools.out or "-o ", name))
  return target .. "/" .. name
end

-- The assets that are packed, and the warnings.
local function packed(...)
  local _, err = game:ok("pack", "main", "-o", "out.kea", ...)
  return game:lines("ls", "out.kea"), err:find "warning" and err or ""
end

local function warning(path)
  return select(2, packed("--exe", path))
end

local function refusal(...)
  return game:fails("pack", "main", "-o", "out.kea", ...)
end

for target, tools in pairs(TARGETS) do
  compile(target, "ids/assets_0.c", "ids.o")
  compile(target, "main.c", "main.o", SECTIONS .. " -fhosted")
  compile(target, "end.c", "end.o")
  user(target, "a", "end")
  local program = link(target, "game.exe", BASE .. "ids.o")

  check.test(target .. ": a clean link has no warning, with symbols or without", function()
    check.equal({ packed("--exe", program) }, { { "a.txt" }, "" })
    run(target, "llvm-strip-19 game.exe -o bare.exe")
    check.equal({ packed("--exe", target .. "/bare.exe") }, { { "a.txt" }, "" })
  end)

  check.test(target .. ": a link without stripping is refused in its linker's words", function()
    local err = refusal("--exe", link(target, "whole.exe", BASE .. "ids.o", true))
    check.contains(err, "did not strip", tools.strip)
    for _, other in pairs(TARGETS) do
      if not other.strip:find(tools.strip, 1, true) and not tools.strip:find(other.strip, 1, true)
      then check.lacks(err, other.strip) end
    end
  end)

  check.test(target .. ": objects and archives are refused", function()
    check.contains(refusal("--exe", target .. "/ids.o"), "an object file, not a linked program")
    run(target, "llvm-ar-19 rc ids.a ids.o")
    check.contains(refusal("--exe", target .. "/ids.a"), "an archive, not a linked program")
  end)

  check.test(target .. ": a file that is cut off is refused, beside a whole one too", function()
    local bytes = game:read(program)
    for _, size in ipairs { 3, 21, 70, #bytes // 2, #bytes - 1 } do
      game:write { cut = bytes:sub(1, size) }
      check.contains(refusal("--exe", program, "--exe", "cut"), tools.format .. " file is cut off")
    end
  end)

  check.test(target .. ": damaged headers never crash keapack", function()
    local bytes = game:read(program)
    math.randomseed(3)
    for _ = 1, 5 do
      local at = math.random(5, math.min(#bytes - 4, 600))
      game:write { hurt = bytes:sub(1, at - 1) .. "\255\255\255\127" .. bytes:sub(at + 4) }
      local result = game:run("roots", "--exe", "hurt")
      assert(result.status <= 1, result.err)
    end
  end)
end

check.test("other files that hide their IDs are refused", function()
  compile("wasm", "end.c", "bitcode.o", "-flto")
  check.contains(refusal("--exe", "wasm/bitcode.o"), "an object file")
  run("wasm", "wasm-ld-19 -r ids.o end.o -o partial.o && gzip -k game.exe")
  check.contains(refusal("--exe", "wasm/partial.o"), "an object file")
  check.contains(refusal("--exe", "wasm/game.exe.gz"), "a compressed file")
  game:write { ["game.js"] = "var Module = {};\n" }
  check.contains(refusal("--exe", "game.js"), "a text file", "the .wasm file that Emscripten wrote")
  check.equal(packed("--exe", link("wasm", "relocs.wasm", BASE .. "ids.o --emit-relocs")),
    { "a.txt" })
  run("elf", "objcopy --only-keep-debug game.exe game.debug")
  check.contains(refusal("--exe", "elf/game.debug"), "debug information")
end)

check.test("wasm: a record that wasm-opt has shortened is found", function()
  -- One record in 256 ends in a zero byte, which the optimiser leaves out at a segment's end.
  local files = { ["keapack.lua"] = game:read "keapack.lua" }
  local function record(name)
    local magic, guid = 0xb7e4a1d96c3f52a8, 0xcbf29ce484222325
    for _, byte in ipairs { name:byte(1, -1) } do guid = (guid ~ byte) * 0x100000001b3 end
    local mixed = (guid ~ magic) * 0x9e3779b97f4a7c15 + 1
    return string.pack("<i8i8i8i8", magic, guid, 1, (mixed ~ mixed >> 29) * 0xbf58476d1ce4e5b9)
  end
  local name = 0
  while record(tostring(name)):byte(-1) ~= 0 do name = name + 1 end
  files["assets/" .. name] = "x"
  files["main.c"] = ("extern const char FILE_%d[]; const char *f(void) { return FILE_%d; }")
    :format(name, name)
  local web = Folder.new(files)
  web:ok("ids", "-o", ".")
  web:sh(TARGETS.wasm.cc .. SECTIONS .. " -c main.c assets_0.c && wasm-ld-19 --no-entry " ..
    "-s --export=f main.o assets_0.o -o linked.wasm && wasm-opt -O linked.wasm -o small.wasm")
  local bytes = record(tostring(name))
  assert(web:read("linked.wasm"):find(bytes, 1, true), "the linker wrote no such record")
  assert(not web:read("small.wasm"):find(bytes, 1, true), "wasm-opt left the record whole")
  check.equal(web:lines("roots", "--exe", "small.wasm"), { "FILE_" .. name })
end)

check.test("wasm: a record is put together from segments in any order", function()
  local record = game:read("wasm/game.exe"):match("\xa8\x52%\x3f\x6c" .. ("."):rep(28))
  local function segment(address, bytes)
    return ('(data (i32.const %d) "%s")'):format(address,
      (bytes:gsub(".", function(byte) return ("\\%02x"):format(byte:byte()) end)))
  end
  for gap, roots in pairs { [24] = { "FILE_A_TXT" }, [25] = {} } do
    game:write { ["split.wat"] = "(module (memory 1)" .. segment(1000 + gap, record:sub(25)) ..
      segment(1000, record:sub(1, 17)) .. ")" }
    game:sh "wasm-as split.wat -o split.wasm"
    check.equal(game:lines("roots", "--exe", "split.wasm"), roots)
  end
end)

check.test("universal Mach-O: each slice is a module with its own map", function()
  local inputs = "main.o end.o ids.o -map slice.map "
  link("arm64", "slice", inputs .. "a_end.o")
  link("x86_64", "slice", inputs .. user("x86_64", "a", "end", "b"))
  game:sh "llvm-lipo-19 -create arm64/slice x86_64/slice -output both"
  local both = { "a.txt", "b.txt" }
  check.equal({ packed("--exe", "both") }, { both, "" })
  check.equal(packed("--exe", "both", "--map", "arm64/slice.map"), both)
  check.equal(packed("--exe", "both", "--map", "arm64/slice.map", "--map", "x86_64/slice.map"),
    both)
  link("x86_64", "slice", inputs .. user("x86_64", "a", "end", "c"))
  check.contains(refusal("--exe", "both", "--map", "x86_64/slice.map"), "disagrees", "slice")
  game:write { cut = game:read("both"):sub(1, -2) }
  check.contains(refusal("--exe", "cut"), "Mach-O file is cut off")
  link("x86_64", "slice", BASE .. "ids.o", true)
  game:sh "llvm-lipo-19 -create arm64/slice x86_64/slice -output both"
  check.contains(refusal("--exe", "both"), "in the x86_64 slice", "-dead_strip")
  game:sh "llvm-lipo-19 -create arm64/ids.o x86_64/ids.o -output both"
  check.contains(refusal("--exe", "both"), "an object file")
end)

check.test("PE: a forgotten DLL is found, in any letter case and when delay-loaded", function()
  run("msvc", "lld-link-19 /dll /noentry ids.o end.o /out:Part.dll " ..
    user("msvc", "b", "end"))
  run("msvc", "mv Part.dll part.DLL")
  local inputs = "main.o ids.o Part.lib " .. user("msvc", "a", "b")
  local delayed = " end.o /delayload:Part.dll /alternatename:__delayLoadHelper2=end"
  for _, extra in ipairs { "", delayed } do
    local host = link("msvc", "host.exe", inputs .. extra)
    check.contains(refusal("--exe", host), "add --exe msvc/part.DLL")
    check.equal({ packed("--exe", host, "--exe", "msvc/part.DLL") }, { { "a.txt", "b.txt" }, "" })
  end
end)

check.test("Mach-O: forgotten libraries are found through @rpath and its kin", function()
  run("arm64", "mkdir -p App/MacOS App/Frameworks App/Deep")
  local deep = link("arm64", "App/Deep/c.dylib",
    "-dylib -install_name @rpath/c.dylib ids.o end.o " .. user("arm64", "c", "end"))
  local part = link("arm64", "App/Frameworks/b.dylib", "-dylib ids.o App/Deep/c.dylib " ..
    "-install_name @executable_path/../Frameworks/b.dylib " .. user("arm64", "b", "c"))
  local host = link("arm64", "App/MacOS/host", "main.o ids.o -weak_library " ..
    "App/Frameworks/b.dylib -rpath @loader_path/../Deep " .. user("arm64", "a", "b"))
  check.contains(refusal("--exe", host), "library b.dylib", "library c.dylib")
  check.contains(refusal("--exe", part, "--exe", host), "library c.dylib")
  local all, err = packed("--exe", host, "--exe", part, "--exe", deep)
  check.equal(all, { "a.txt", "b.txt", "c.txt" })
  check.contains(err, "is exported", "-exported_symbols_list")
end)

check.test("wasm: a forgotten side module is found", function()
  local PIC = SECTIONS .. " --target=wasm32-unknown-emscripten -fPIC -w "
  compile("wasm", "ids/assets_0.c", "pic.o", PIC .. "-fvisibility=hidden")
  compile("wasm", "use.c", "pic_b.o", PIC .. "-DNAME=b -DCALLS=b -DID=FILE_B_TXT")
  compile("wasm", "use.c", "pic_a.o", PIC .. "-DNAME=a -DCALLS=b -DID=FILE_A_TXT")
  run("wasm", "wasm-ld-19 --experimental-pic -shared pic.o pic_b.o -o side.so")
  run("wasm", "wasm-ld-19 --experimental-pic -shared pic.o pic_a.o side.so -o host.wasm")
  check.contains(refusal("--exe", "wasm/host.wasm"), "add --exe wasm/side.so")
  check.equal({ packed("--exe", "wasm/host.wasm", "--exe", "wasm/side.so") },
    { { "a.txt", "b.txt" }, "" })
end)

check.test("a plug-in that was not given gets a warning, if anything can load it", function()
  compile("elf", "ids/assets_0.c", "hidden.o", SECTIONS .. " -fvisibility=hidden")
  run("elf", "mkdir -p ship/plugins")
  local plugin = link("elf", "ship/plugins/b.so",
    "-shared hidden.o end.o " .. user("elf", "b", "end"))
  check.equal(warning(link("elf", "ship/plain", BASE .. "ids.o")), "")
  game:write { ["load.c"] = '#include <dlfcn.h>\nvoid *end(void) { return dlopen("b.so", 1); }' }
  local host = link("elf", "ship/host", "main.o a_end.o ids.o ../load.c")
  check.contains(warning(host), "as a plug-in", "add --exe " .. plugin)
  check.equal({ packed("--exe", host, "--exe", plugin) }, { { "a.txt", "b.txt" }, "" })
end)

check.test("a wasteful link is told its own cause and no other", function()
  local causes = { "-rdynamic", "-fsanitize=address", "unwind-tables", "/Gw", "library offers",
    ".ARM.exidx" }
  local function blames(cause, path)
    local err = warning(path)
    check.contains(err, "sound but wasteful", cause)
    for _, other in ipairs(causes) do
      if other ~= cause then check.lacks(err, other) end
    end
  end
  blames("-rdynamic", link("elf", "exports", BASE .. "ids.o -rdynamic -s"))
  blames("library offers", link("elf", "exports.lib", BASE .. "ids.o -shared"))
  blames("-rdynamic", link("arm64", "exports", BASE .. "ids.o -export_dynamic"))
  compile("elf", "ids/assets_0.c", "asan.o", SECTIONS .. " -fsanitize=address")
  blames("-fsanitize=address", link("elf", "asan", BASE .. "asan.o -fsanitize=address -s"))
  compile("mingw", "ids/assets_0.c", "unwind.o", SECTIONS .. " -fasynchronous-unwind-tables")
  blames("unwind-tables", link("mingw", "unwind.exe", BASE .. "unwind.o -s"))
  compile("msvc", "ids/assets_0.c", "joined.o", "-ffunction-sections")
  blames("/Gw", link("msvc", "joined.exe", BASE .. "joined.o"))
  run("arm", CLANG .. "arm-linux-gnueabihf" .. SECTIONS .. " -c ../ids/assets_0.c ../use.c \z
    -DNAME=a -DCALLS=a -DID=FILE_A_TXT && mold --gc-sections -e a use.o assets_0.o -o mold")
  blames(".ARM.exidx", "arm/mold")
end)

check.test("wasm: the refusal names the Emscripten setting that turns stripping off", function()
  check.contains(refusal("--exe", link("wasm", "whole.wasm", BASE .. "ids.o", true)),
    "MAIN_MODULE and SIDE_MODULE to 2")
end)

check.test("where every ID is exported, the refusal says so", function()
  check.contains(refusal("--exe", link("mingw", "all.dll", "-shared ids.o")),
    "every ID is exported", "--exclude-all-symbols")
  check.contains(refusal("--exe", link("wasm", "all.wasm", BASE .. "ids.o --export-all")),
    "every ID is exported", "--export-all")
end)
