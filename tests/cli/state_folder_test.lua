-- -B DIR, which moves all state out of build/.
local check = require "support.check"
local Folder = require "support.folder"
local game = require "support.small_game"
local shell = require "support.shell"

local skus = [[
game { sources = { "**.c" } }
sku "demo" {}
sku "more" { code = false, keep = "b.txt", base = "demo" }
]]

local function listing(folder)
  return folder:sh "find . -printf '%p %i %s %T@ %C@\\n' | sort"
end

local function play(folder, state)
  return folder:sh { state .. "/demo/g", state .. "/demo/g.kea" }
end

local every_command = {
  { "build" }, { "pack", "more" }, { "why", "demo", "a.txt" }, { "audit" }, { "report" },
  { "deps", "a.txt" }, { "flags", "demo", "--cflags" }, { "cache" }, { "find" }, { "tag" },
}

check.test("no command touches the checkout, whatever the folder is called", function()
  local folder = game.new(skus)
  local state = Folder.new().path .. "/my $HOME: état, #1"
  local before = listing(folder)
  for _, words in ipairs(every_command) do folder:ok("-B", state, table.unpack(words)) end
  folder:ok("-B", state, "ids", "-o", state .. "/own ids")
  check.equal(listing(folder), before)
  check.equal(play(folder, state), "alpha")
  check.equal(folder:json("-B", state, "cache").folder, state .. "/.cache")
  check.equal(folder:json("-B", state, "report").path, state .. "/report.html")
  check.contains(folder:fails("why", "demo", "a.txt"), "keapack build demo")

  local out, err = folder:ok("-B", state .. "/", "build")
  check.contains(out, state .. "/demo/g.kea")
  check.lacks(out .. err, "compile", "link")
  folder:ok "build"
  for _, pack in ipairs { "/demo/g.kea", "/more/g.kea" } do
    check.equal(shell.read(state .. pack), folder:read("build" .. pack))
  end
end)

check.test("a user who cannot write to the checkout builds it", function()
  local become = "setpriv --reuid=65534 --regid=65534 --clear-groups "
  local folder, work = game.new(skus), Folder.new()
  local prefix = shell.must "id -u" == "0\n" and become or ""
  if shell.run(prefix .. "true").status ~= 0 then check.skip "setpriv cannot change the user" end
  work:sh { "cp", shell.keapack, "keapack" }
  work:sh(("cp -r %s game && chmod -R a+rX,a-w game && chmod 777 . && chmod a+x .."):format(
    shell.quote(folder.path)))
  local function run(words)
    local command = prefix .. "./keapack -C game " .. table.concat(words, " ")
    return shell.run(command, { dir = work.path, env = { TMPDIR = work.path } })
  end
  local refused, results = run { "build" }, {}
  for i, words in ipairs(every_command) do results[i] = run { "-B ../out", table.unpack(words) } end
  work:sh "chmod -R u+w game"
  check.contains(shell.expect(1, refused).err, "Permission denied")
  for _, result in ipairs(results) do shell.expect(0, result) end
  check.equal(play(work, "./out"), "alpha")
end)

check.test("folders in one checkout do not disturb each other", function()
  local folder = game.new [[
game { sources = "**.c", defines = { "WHICH=" .. vars.id } }
sku "demo" {}]]
  folder:ok("-B", "one", "-Did=FILE_A_TXT", "build")
  local before = folder:sh "find one -type f -printf '%p %T@\\n' | sort"
  folder:ok("-B", "./deep//two", "-Did=FILE_B_TXT", "build")
  check.equal(folder:sh "find one -type f -printf '%p %T@\\n' | sort", before)
  check.equal({ play(folder, "one"), play(folder, "deep/two") }, { "alpha", "beta" })
  check.equal(folder:has "build", false)

  game.configure(folder, 'game { sources = "one/**.c" } sku "demo" {}')
  check.contains(folder:fails("-B", "one", "build"), "one/ is keapack's own")
end)

check.test("a folder that another checkout used is built again", function()
  local other = game.new(skus, { ["src/main.c"] = "#define WHICH FILE_B_TXT\n" .. game.main })
  local folder, state = game.new(skus), Folder.new().path
  folder:ok("-B", state, "build", "demo")
  other:ok("-B", state, "build", "demo")
  check.equal(play(other, state), "beta")
end)

check.test("init and edits keep to the folder", function()
  local folder = game.new(nil, { ["state/old.c"] = "" })
  check.contains(folder:ok("-B", "state", "init"), "Keep state/ out")
  check.lacks(folder:read "keapack.lua", "state")
  folder:ok("-B", "state", "add", "a.txt", "--tag", "lang=en")
  check.contains(folder:read "assets.kesa", "lang=en")
  check.equal(folder:has "build", false)
end)

check.test("'..' after a link means what it does to the system", function()
  local folder = game.new 'sku "all" { code = false, keep = "**" }'
  folder:sh "mkdir -p far/away && ln -s far/away link"
  folder:ok("-B", "link/../out", "build")
  check.equal(folder:has "far/out/all/g.kea", true)
end)

check.test("a folder that cannot serve is refused, and nothing is written", function()
  local folder = game.new(skus)
  local before = listing(folder)
  for _, state in ipairs { ".", "..", "/", "src/..", folder.path } do
    check.contains(folder:fails("-B", state, "build"), "holds the project itself")
  end
  check.contains(folder:fails("-B", "keapack.lua", "build"), "is not a folder")
  check.contains(folder:fails("-B", "a|b", "build"), "Ninja cannot pass on")
  check.contains(folder:fails("-B", "-out", "build"), "for an option")
  check.contains(folder:misused("-B", "", "build"), "-B needs a value")
  check.equal(listing(folder), before)
  check.contains(folder:fails("-B", "100%", "build"), "name another folder with -B")
end)
