-- Runs one share of the matrix, and prints a row for each configuration: family, name, verdict and
-- details, between tabs.
--   worker.lua PATTERN WORKERS INDEX
local conda = require "matrix.conda"
local configurations = require "matrix.configurations"
local Trial = require "matrix.trial"

local pattern, workers, index = arg[1], tonumber(arg[2]), tonumber(arg[3])
local trial = Trial.new()
io.stdout:setvbuf "line"
for _, configuration in ipairs(configurations) do
  if configuration.batch % workers == index - 1 and configuration.name:find(pattern) then
    local environment = configuration.toolchain.conda
    local verdict, details = "skipped", "it needs micromamba"
    if not environment or conda.has(environment) then
      verdict, details = trial:run(configuration)
    end
    io.write(("%s\t%s\t%s\t%s\n"):format(configuration.toolchain.family, configuration.name,
      verdict, (details or ""):gsub("%s+", " "):sub(1, 1000)))
  end
end
