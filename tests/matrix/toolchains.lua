-- The compilers of the matrix, each with its linkers and the variants that it is tried in.
local conda = require "matrix.conda"
local shell = require "support.shell"

local llvm = shell.must 'dirname "$(readlink -f "$(command -v llvm-ar-19)")"':gsub("\n", "")

-- In a command, $CC is the compiler with its flags and $OUT the file to write.
local function driver(name, options)
  return { name = name, strip = "-Wl,--gc-sections", keep = "",
           command = "$CC -Wl,-Map=$OUT.map -o $OUT " .. options }
end

local function lld_link(option)
  return { name = option, strip = "/opt:ref,icf", keep = "/opt:noref",
           command = ("%s/lld-link /entry:main /subsystem:console /nodefaultlib /%s:$OUT.map \z
                       /out:$OUT"):format(llvm, option) }
end

local function mach_o(name, program, architecture)
  return { name = name, strip = "-dead_strip", keep = "",
           command = ("%s -arch %s -platform_version macos 12.0 12.0 -Z libSystem.tbd \z
                       -map $OUT.map -o $OUT"):format(program, architecture),
           ldflags = { stripped = "-x -S", rdynamic = "-export_dynamic" },
           shared = "-dylib -install_name @rpath/libother.so",
           load = "libother.so -rpath @loader_path" }
end

local function ld64_lld(architecture)
  return mach_o("ld64.lld", llvm .. "/ld64.lld", architecture)
end

local function apple_ld64(architecture)
  return mach_o("ld64", conda.bin "apple" .. "x86_64-apple-darwin13.4.0-ld", architecture)
end

local bfd, gold = driver("bfd", "-fuse-ld=bfd"), driver("gold", "-fuse-ld=gold")
local lld, mold = driver("lld", "-fuse-ld=lld -B" .. llvm), driver("mold", "-fuse-ld=mold")
-- This version keeps every function that has an ARM unwind table.
local arm_mold = driver("mold", "-fuse-ld=mold")
arm_mold.wasteful = true
-- clang does not find Debian's libgcc for MinGW by itself.
local libgcc = shell.must "x86_64-w64-mingw32-gcc -print-libgcc-file-name":match "^(.*)/"
local mingw_lld = driver("lld", ("-fuse-ld=lld -B%s -L%s"):format(llvm, libgcc))
local wasm_ld = { name = "wasm-ld", strip = "--gc-sections", keep = "--no-gc-sections",
                  command = llvm .. "/wasm-ld --entry=__main_void -Map=$OUT.map -o $OUT" }
-- This version drops -Wl,-Map. A Node that is not Debian's needs the path to Debian's modules.
local emcc = { name = "emcc", strip = "", keep = "-Wl,--no-gc-sections", suffix = ".wasm",
               command = "NODE_PATH=/usr/share/nodejs $CC -Wl,--print-map >$OUT.wasm.map \z
                          -o $OUT.js" }
local new_bfd = driver("bfd", "-fuse-ld=bfd -B" .. conda.bin "newest")
local new_mold = driver("mold", "-fuse-ld=mold -B" .. conda.bin "newest")
-- mold 2.40 cannot read the linker scripts by which gcc 16 names its shared libgcc and libatomic.
local gcc_mold = driver("mold", "-static-libgcc -fno-link-libatomic -fuse-ld=mold -B"
  .. conda.bin "newest")
local new_lld = driver("lld", "-fuse-ld=lld -B" .. conda.bin "apple")

local CROSS = "plain cxx debug lto-ids no-data-sections no-game-sections unstripped"
local MACH_O = CROSS .. " stripped archive shared exported rdynamic"
local ELF = MACH_O .. " icf static"
local NATIVE = ELF .. " asan"

local function set_of(words)
  local set = {}
  for word in words:gmatch "%S+" do set[word] = true end
  return set
end

local function bare_clang(target)
  return "clang-19 -nostdlibinc --target=" .. target
end

-- ld64 does LTO with the LLVM of its own environment, so the compiler is from there too.
local function apple_clang(architecture)
  return ("%sclang -nostdlibinc --target=%s-apple-macos12"):format(conda.bin "apple", architecture)
end

local function qemu(processor, target)
  return ("qemu-%s -L /usr/%s ./game.exe"):format(processor, target)
end

-- `run` is the command that runs the game. `conda` names the environment that a toolchain needs.
return {
  { name = "gcc", family = "x86-64 ELF, gcc", cc = "gcc", run = "./game.exe",
    linkers = { bfd, gold, lld, mold }, variants = NATIVE },
  { name = "clang", family = "x86-64 ELF, clang", cc = "clang-19", run = "./game.exe",
    linkers = { bfd, gold, lld, mold }, variants = NATIVE },
  { name = "gcc16", family = "x86-64 ELF, newest", cc = conda.bin "newest" .. "gcc",
    conda = "newest", run = "./game.exe", linkers = { new_bfd, gcc_mold }, variants = NATIVE },
  -- conda-forge has no lld this new, and no plug-in for LLVM's LTO in other linkers.
  { name = "clang23", family = "x86-64 ELF, newest", cc = conda.bin "newest" .. "clang",
    conda = "newest", run = "./game.exe", linkers = { new_bfd, new_mold }, variants = ELF,
    lacks_lto = true },
  { name = "clang22", family = "x86-64 ELF, newest", cc = conda.bin "apple" .. "clang",
    conda = "apple", run = "./game.exe", linkers = { new_lld }, variants = ELF },
  { name = "x86-gcc", family = "32-bit x86 ELF", cc = "i686-linux-gnu-gcc",
    run = qemu("i386", "i686-linux-gnu"), linkers = { bfd, gold }, variants = ELF },
  { name = "x86-clang", family = "32-bit x86 ELF", cc = "clang-19 --target=i686-linux-gnu",
    run = qemu("i386", "i686-linux-gnu"), linkers = { lld, mold }, variants = ELF },
  { name = "arm-gcc", family = "32-bit ARM ELF", cc = "arm-linux-gnueabihf-gcc",
    run = qemu("arm", "arm-linux-gnueabihf"), linkers = { bfd, gold }, variants = ELF },
  { name = "arm-clang", family = "32-bit ARM ELF", cc = "clang-19 --target=arm-linux-gnueabihf",
    run = qemu("arm", "arm-linux-gnueabihf"), linkers = { lld, arm_mold }, variants = ELF },
  { name = "aarch64-gcc", family = "AArch64 ELF", cc = "aarch64-linux-gnu-gcc",
    linkers = { bfd, gold }, variants = CROSS .. " shared" },
  { name = "aarch64-clang", family = "AArch64 ELF", cc = "clang-19 --target=aarch64-linux-gnu",
    linkers = { lld }, variants = CROSS .. " shared" },
  { name = "mingw", family = "MinGW", cc = "x86_64-w64-mingw32-gcc", wasteful = true,
    linkers = { bfd }, variants = CROSS .. " stripped no-unwind" },
  { name = "mingw-clang", family = "MinGW", cc = "clang-19 --target=x86_64-w64-mingw32",
    linkers = { mingw_lld }, variants = CROSS },
  { name = "msvc-x64", family = "MSVC target", cc = bare_clang "x86_64-pc-windows-msvc",
    linkers = { lld_link "map", lld_link "lldmap" }, variants = CROSS },
  { name = "msvc-x86", family = "MSVC target", cc = bare_clang "i686-pc-windows-msvc",
    linkers = { lld_link "map", lld_link "lldmap" }, variants = CROSS },
  { name = "macho-arm64", family = "Mach-O, lld", cc = bare_clang "arm64-apple-macos12",
    linkers = { ld64_lld "arm64" }, variants = CROSS },
  { name = "macho-x64", family = "Mach-O, lld", cc = bare_clang "x86_64-apple-macos12",
    linkers = { ld64_lld "x86_64" }, variants = CROSS },
  { name = "apple-arm64", family = "Mach-O, Apple ld64", cc = apple_clang "arm64",
    conda = "apple", linkers = { apple_ld64 "arm64" }, variants = MACH_O },
  { name = "apple-x64", family = "Mach-O, Apple ld64", cc = apple_clang "x86_64",
    conda = "apple", linkers = { apple_ld64 "x86_64" }, variants = MACH_O },
  { name = "wasm", family = "WebAssembly", cc = bare_clang "wasm32",
    linkers = { wasm_ld }, variants = CROSS },
  -- Each link takes seconds, so there are few. Debian's Emscripten cannot use Node's own fetch.
  { name = "emscripten", family = "Emscripten", cc = "emcc", linkers = { emcc },
    run = "node --no-experimental-fetch game.exe.js",
    variants = CROSS .. " Oz threads eval-ctors main-module",
    only = set_of [[O0.plain O2.plain O2.cxx O2.debug O2.unstripped O2.Oz O2.threads O2.eval-ctors
                    O2.main-module lto.plain lto.lto-ids]] },
}
