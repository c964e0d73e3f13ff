-- The stock cookers, which `require "keapack.cookers"` declares. To change one, copy it into
-- keapack.lua: a project's own cooker of the same name takes its place.
---@param cooker fun(name: string): fun(fields: table)
return function(cooker)
  cooker "spirv" {
    run = { "glslc", "-O", "{in}", "-o", "{out}" }, ext = ".spv",
    version = { "glslc", "--version" }, package = "glslc",
  }
end
