-- Installs what the configurations whose name matches a pattern need from conda-forge.
--   install.lua PATTERN
local conda = require "matrix.conda"

local seen = {}
for _, configuration in ipairs(require "matrix.configurations") do
  local name = configuration.toolchain.conda
  if name and not seen[name] and configuration.name:find(arg[1]) then
    seen[name] = true
    conda.install(name)
  end
end
