-- Version 1 of a farm's job, written without keapack.
local shell = require "support.shell"

local jobs = {}

local function list(items, format)
  local parts = { ("<I8"):pack(#items) }
  for index, item in ipairs(items) do parts[index + 1] = format(item) end
  return table.concat(parts)
end

local function text(value) return value .. "\0" end
local function file(name) return ("<zI8"):pack(name, 0) end

-- Every file is empty. `names` may have `tool`, `input`, `ingredient` and `ext`.
function jobs.sample(names)
  local cooker = text "copy" .. list({ "./tool", "{in}", "{out}" }, text) .. list({}, text)
    .. list({ "tool" }, text) .. list({ "A=b" }, text) .. ("<zdc16"):pack(names.ext or "", 9, "")
  return "keapack job 1\n" .. text "salt" .. ("<I8c32I8"):pack(1, "", 0)
    .. ("<I8"):pack(1) .. file(names.tool or "p/p/p/p/tool") .. ("<I8z"):pack(1, "")
    .. ("<I8"):pack(1) .. cooker .. list({ 70, 5, 900 }, function(cost)
      return ("<c16I8I8z"):pack(cost, 0, cost, "a.txt") .. file(names.input or "a.txt")
        .. list({ names.ingredient or "parts/b.txt" }, file)
    end)
end

local function digest(folder, program, bytes)
  return folder:write { bytes = bytes }:sh(program .. " < bytes"):match "%x+"
end

local function raw(digits)
  return (digits:gsub("..", function(pair) return string.char(tonumber(pair, 16)) end))
end

local function varint(number)
  if number < 128 then return string.char(number) end
  return string.char(number & 127 | 128) .. varint(number >> 7)
end

local function field(number, bytes)
  return varint(number * 8 + 2) .. varint(#bytes) .. bytes
end

-- Puts the bytes in the folder of an nginx, as an object and its entry. Returns the job's name.
function jobs.store(server, bytes)
  local folder = server.folder
  local name, object = digest(folder, "xxh128sum", bytes), digest(folder, "sha256sum", bytes)
  local entry = digest(folder, "sha256sum", "keapack entry 1\0" .. raw(name):reverse())
  local sum = digest(folder, "sha256sum", raw(entry) .. ("<I8"):pack(#bytes) .. raw(object))
  shell.write(folder.path .. "/www/team/cas/" .. object, bytes)
  shell.write(folder.path .. "/www/team/ac/" .. entry,
    field(2, field(1, "object") .. field(2, field(1, object) .. "\16" .. varint(#bytes)))
    .. field(5, raw(sum)))
  return name
end

return jobs
