-- The part of scripts/matrix that is quick enough for every run: each kind of map, under LTO and
-- unstripped, and each way in which a link can fall short.
local check = require "support.check"
local Trial = require "matrix.trial"

local by_name = {}
for _, configuration in ipairs(require "matrix.configurations") do
  by_name[configuration.name] = configuration
end

local trial
local function expect(name, verdict)
  check.test(name .. " is " .. verdict, function()
    trial = trial or Trial.new()
    local actual, details = trial:run(assert(by_name[name], "no such configuration"))
    check.equal(actual, verdict, details)
  end)
end

for _, linker in ipairs {
  "gcc.bfd", "gcc.gold", "clang.lld", "clang.mold", "mingw.bfd", "msvc-x64.map", "msvc-x86.map",
  "msvc-x64.lldmap", "macho-arm64.ld64.lld", "wasm.wasm-ld",
} do
  expect(linker .. ".lto.plain", "exact")
  expect(linker .. ".O2.unstripped", "refused")
end
expect("clang.lld.thinlto.lto-ids", "exact")
expect("gcc.gold.O2.icf", "exact")
expect("gcc.bfd.O2.shared", "exact")
expect("gcc.bfd.O2.rdynamic", "warned")
expect("mingw.bfd.O2.plain", "warned")
