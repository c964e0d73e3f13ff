-- Every configuration of the matrix: a toolchain, a linker, an optimisation level and a variant.
local TOOLCHAINS = require "matrix.toolchains"

local LEVELS = {
  { name = "O0", flags = "-O0" },
  { name = "O2", flags = "-O2" },
  { name = "lto", flags = "-O2 -flto" },
  { name = "thinlto", flags = "-O2 -flto=thin" },
}

-- `cflags` go to every file, `game` and `ids` to those files only. A variant is `wasteful` if it
-- may keep dead IDs, which keapack must then warn of unless that is `unseen` by the canaries. All
-- others must give the exact pack. A linker's `ldflags` has its own spelling for a variant's.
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
  Oz = { cflags = "-Oz", level = "O2" },
  threads = { cflags = "-pthread", level = "O2" },
  ["eval-ctors"] = { ldflags = "-sEVAL_CTORS", level = "O2" },
  ["main-module"] = { cflags = "-fPIC", ldflags = "-sMAIN_MODULE=2", level = "O2" },
}

local function exists(toolchain, linker, level, variant)
  if toolchain.only then return toolchain.only[level.name .. "." .. variant] end
  local is_gcc, is_lto = toolchain.cc:find "gcc$", level.name:find "lto"
  local is_gnu = linker.name == "bfd" or linker.name == "gold"
  if is_lto and toolchain.lacks_lto then return false end
  if is_gcc and (level.name == "thinlto" or is_lto and linker.name == "lld") then return false end
  if VARIANTS[variant].level then return VARIANTS[variant].level == level.name end
  if variant == "lto-ids" then return is_lto end
  -- These two linkers cannot join clang's full LTO to any other object that has ASan.
  if variant == "asan" and level.name == "lto" and is_gnu then return is_gcc end
  return not (variant == "icf" and linker.name == "bfd")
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
            ldflags = (linker.ldflags or {})[variant] or VARIANTS[variant].ldflags,
            wasteful = VARIANTS[variant].wasteful or linker.wasteful
              or toolchain.wasteful and variant ~= "no-unwind",
            batch = batch,
          }
        end
      end
    end
  end
end
return configurations
