-- extract writes nothing outside its folder, whatever the names or the links.
local check = require "support.check"
local kea = require "pack.kea"
local sample = require "pack.sample"
local shell = require "support.shell"

local NAMES_SLOT = 13
local LONG = ("n"):rep(200)

local folder = sample.project { ["a/file"] = "first", ["b/file"] = "second", [LONG] = "renamed" }
local path, bytes = sample.pack(folder, "none")

local function outside()
  return folder:sh "find box -path box/in/out -prune -o -type f -printf '%p %s %T@\\n' \z
                    -o -print | sort"
end

-- Extracts into box/in/out, after `prepare` has run there. Returns the result.
local function extract(pack, prepare)
  folder:sh("rm -rf box && mkdir -p box/in/out box/in/other && echo mine > box/in/other/file \z
             && cd box/in/out && " .. (prepare or "true"))
  local before = outside()
  local result = folder:run("extract", pack, "-o", "box/in/out")
  check.equal(outside(), before, "what lies outside")
  return result
end

local function renamed(name)
  local pack = kea.open(bytes)
  folder:write { ["bad.kea"] = pack:with_bytes(NAMES_SLOT, pack:find(LONG).name, name .. "\0") }
  return "bad.kea"
end

check.test("a name that is not a plain path is refused before anything is written", function()
  for _, name in ipairs { "../x", "../other/file", "../../x", "a/../../x", "z/../../x", "..", ".",
    "", "./x", "a//x", "a/", "a/..", "/", folder.path .. "/box/x" } do
    check.contains(shell.expect(1, extract(renamed(name))).err, "not a path inside the folder")
    check.equal(folder:sh "ls -A box/in/out", "", name)
  end
end)

check.test("an odd name is only a name", function()
  for _, name in ipairs { "..\\x", "C:\\x", "...", ".. /x", "..x", "~/x", "-o", "$(x)", "a\nb",
    "\xff", "%2e%2e/x" } do
    shell.expect(0, extract(renamed(name)))
    check.equal(folder:read("box/in/out/" .. name), "renamed")
  end
end)

check.test("a name that is both a file and a folder fails", function()
  check.contains(shell.expect(1, extract(renamed "a")).err, "box/in/out/a")
  check.contains(shell.expect(1, extract(renamed "a/file/x")).err, "box/in/out/a/file")
end)

check.test("a symbolic link is refused before anything is written", function()
  for _, prepare in ipairs {
    "ln -s ../other b", 'ln -s "$PWD/../other" b', "ln -s ../absent b", "ln -s b b",
    "mkdir b && ln -s ../../other/file b/file", "mkdir b && ln -s ../../other/new b/file",
    "ln -s a/../../other b", -- leads nowhere until a/file is extracted
  } do
    check.contains(shell.expect(1, extract(path, prepare)).err, "out/b", "symbolic link")
    check.equal(folder:sh "find box/in/out -type f", "", prepare)
  end
end)

check.test("a hard link is replaced, and a FIFO is refused", function()
  shell.expect(0, extract(path, "mkdir b && ln ../other/file b/file"))
  check.equal(folder:read "box/in/out/b/file", "second")
  check.contains(shell.expect(1, extract(path, "mkdir b && mkfifo b/file")).err, "regular file")
end)

check.test("a link in the place of the temporary file is not written through", function()
  local digest = folder:sh "printf file | xxhsum -H3":match(("%x"):rep(16))
  local temporary = "b/.keapack-" .. digest .. ".tmp"
  shell.expect(0, extract(path, "mkdir b && ln ../other/file " .. temporary))
  check.equal(folder:sh "ls -A box/in/out/b", "file\n", "the name is the one that keapack uses")
  check.equal(folder:read "box/in/out/b/file", "second")
  extract(path, "mkdir b && ln -s ../../other/file " .. temporary)
end)
