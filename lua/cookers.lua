-- The stock cookers, which `require "keapack.cookers"` declares. To change one, copy it into
-- keapack.lua: a project's own cooker of the same name takes its place.
---@param cooker fun(name: string): fun(fields: table)
return function(cooker)
  cooker "spirv" {
    run = { "glslc", "-O", "-I", ".", "{in}", "-o", "{out}" }, ext = ".spv",
    version = { "glslc", "--version" }, package = "glslc",
  }
  -- One thread, since keapack runs a cooker on each core.
  cooker "astc" {
    run = { "astcenc", "-cs", "{in}", "{out}", "6x6", "-medium", "-j", "1" }, ext = ".astc",
    version = { "astcenc", "-version" }, package = "astcenc",
  }
  -- Without -nocuda, the result would depend on the graphics card.
  cooker "bc" {
    run = { "nvcompress", "-nocuda", "-bc3", "{in}", "{out}" }, ext = ".dds",
    version = { "nvcompress" }, package = "libnvtt-bin",
  }
  -- Without --serial, an Ogg stream gets a random number.
  cooker "vorbis" {
    run = { "oggenc", "--quiet", "--serial", "1", "-q", "5", "-o", "{out}", "{in}" }, ext = ".ogg",
    version = { "oggenc", "--version" }, package = "vorbis-tools",
  }
  cooker "opus" {
    run = { "opusenc", "--quiet", "--serial", "1", "{in}", "{out}" }, ext = ".opus",
    version = { "opusenc", "--version" }, package = "opus-tools",
  }
  cooker "gltfpack" {
    run = { "gltfpack", "-i", "{in}", "-o", "{out}" }, ext = ".glb",
    version = { "gltfpack", "-v" }, package = "gltfpack",
  }
  cooker "msgfmt" {
    run = { "msgfmt", "--check-format", "--endianness=little", "-o", "{out}", "{in}" }, ext = ".mo",
    version = { "msgfmt", "--version" }, package = "gettext",
  }
  -- A compiled script still loads what it requires when it runs.
  cooker "luac" {
    run = { "luac5.4", "-s", "-o", "{out}", "{in}" }, ext = ".luac", same_references = true,
    version = { "luac5.4", "-v" }, package = "lua5.4",
  }
end
