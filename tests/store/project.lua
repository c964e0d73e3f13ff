-- A small project without code, for tests of the stored assets.
local Folder = require "support.folder"

-- `lua` starts on line 3 of keapack.lua.
return function(lua, files)
  return Folder.new {
    ["keapack.lua"] = 'project { name = "g" }\nsku "all" { code = false, keep = "**" }\n'
      .. (lua or ""),
    ["assets/a.txt"] = "a", ["assets/b.txt"] = "b", ["assets/c.txt"] = "c",
  }:write(files or {})
end
