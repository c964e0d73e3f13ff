-- Every configuration of the matrix: a toolchain, a linker, an optimisation level and a variant.
local shell = require "support.shell"

local llvm = shell.must 'dirname "$(readlink -f "$(command -v clang-19)")"':gsub("\n", "")

local LEVELS = {
  { name = "O0", flags = "-O0" },
  { name = "O2", flags = "-O2" },
  { name = "lto", flags = "-O2 -flto" },
  { name = "thinlto", flags = "-O2 -flto=thin" },
}

-- `cflags` go to every file, `game` and `ids` to those files only. A variant is `wasteful` if it
-- may keep dead IDs, which keapack must then warn of unless that is `unseen` by the canaries. All
-- others must give the exact pack.
local VARIANTS = {
  plain = {},
  cxx = { game = "-x c++ -fno-exceptions" },
  ["lto-ids"] = { ids = "" },
  icf = { ldflags = "-Wl,--icf=all" },
  static = { ldflags = "-static" },
  stripped = { ldflags = "-s" },
  archive = { archive = true },
  shared = { cflags = "-fPIC -fvisibility=hidden", library = true },
  exported = { cflags = "-fPIC", library = true, wasteful = true },
  rdynamic = { ldflags = "-rdynamic", wasteful = true },
  asan = { cflags = "-fsanitize=address", wasteful = true },
  ["no-data-sections"] = { cflags = "-fno-data-sections", wasteful = true },
  ["no-game-sections"] = { game = "-fno-function-sections -fno-data-sections", level = "O2",
                           wasteful = true, unseen = true },
  debug = { game = "-g", level = "O2" },
  ["no-unwind"] = { cflags = "-fno-asynchronous-unwind-tables" },
  unstripped = { unstripped = true },
}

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

local function ld64(architecture)
  return { name = "ld64.lld", strip = "-dead_strip", keep = "",
           command = ("%s/ld64.lld -arch %s -platform_version macos 12 12 -map $OUT.map -o $OUT")
             :format(llvm, architecture) }
end

local bfd, gold = driver("bfd", "-fuse-ld=bfd"), driver("gold", "-fuse-ld=gold")
local lld, mold = driver("lld", "-fuse-ld=lld -B" .. llvm), driver("mold", "-fuse-ld=mold")
-- clang does not find Debian's libgcc for MinGW by itself.
local libgcc = shell.must "x86_64-w64-mingw32-gcc -print-libgcc-file-name":match "^(.*)/"
local mingw_lld = driver("lld", ("-fuse-ld=lld -B%s -L%s"):format(llvm, libgcc))
local wasm_ld = { name = "wasm-ld", strip = "--gc-sections", keep = "--no-gc-sections",
                  command = llvm .. "/wasm-ld --entry=__main_void -Map=$OUT.map -o $OUT" }

local CROSS = "plain cxx debug lto-ids no-data-sections no-game-sections unstripped"
local NATIVE = CROSS .. " icf static stripped archive shared exported rdynamic asan"

local function bare_clang(target)
  return "clang-19 -nostdlibinc --target=" .. target
end

local TOOLCHAINS = {
  { name = "gcc", family = "x86-64 ELF, gcc", cc = "gcc", runs = true,
    linkers = { bfd, gold, lld, mold }, variants = NATIVE },
  { name = "clang", family = "x86-64 ELF, clang", cc = "clang-19", runs = true,
    linkers = { bfd, gold, lld, mold }, variants = NATIVE },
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
  { name = "macho-arm64", family = "Mach-O", cc = bare_clang "arm64-apple-macos12",
    linkers = { ld64 "arm64" }, variants = CROSS },
  { name = "macho-x64", family = "Mach-O", cc = bare_clang "x86_64-apple-macos12",
    linkers = { ld64 "x86_64" }, variants = CROSS },
  { name = "wasm", family = "WebAssembly", cc = bare_clang "wasm32",
    linkers = { wasm_ld }, variants = CROSS },
}

local function exists(toolchain, linker, level, variant)
  local is_gcc, is_lto = toolchain.cc:find "gcc$", level.name:find "lto"
  if is_gcc and (level.name == "thinlto" or is_lto and linker == lld) then return false end
  if VARIANTS[variant].level then return VARIANTS[variant].level == level.name end
  if variant == "lto-ids" then return is_lto end
  -- These two linkers cannot join clang's full LTO to any other object that has ASan.
  if variant == "asan" and level.name == "lto" and (linker == bfd or linker == gold) then
    return is_gcc
  end
  return not (variant == "icf" and linker == bfd)
end

-- Those of one `batch` share object files.
local configurations, batch = {}, 0
for _, toolchain in ipairs(TOOLCHAINS) do
  for _, level in ipairs(LEVELS) do
    batch = batch + 1
    for _, linker in ipairs(toolchain.linkers) do
      for variant in toolchain.variants:gmatch "%S+" do
        if exists(toolchain, linker, level, variant) then
          configurations[#configurations + 1] = {
            name = table.concat({ toolchain.name, linker.name, level.name, variant }, "."),
            toolchain = toolchain, linker = linker, level = level, variant = VARIANTS[variant],
            wasteful = VARIANTS[variant].wasteful or toolchain.wasteful and variant ~= "no-unwind",
            batch = batch,
          }
        end
      end
    end
  end
end
return configurations
