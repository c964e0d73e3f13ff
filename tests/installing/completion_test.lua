-- Completion, by pressing Tab in real shells.
local check = require "support.check"
local Folder = require "support.folder"
local shell = require "support.shell"

local function project()
  return Folder.new {
    ["keapack.lua"] = [[project { name = "g" } print "noise"
      for _, name in ipairs { "demo", "master", "art book", "$(touch run)", var("X", "qa") } do
        sku(name) { code = false }
      end]],
    ["assets/a.txt"] = "", ["out.kea"] = "", ["outer/x"] = "",
    ["my game/keapack.lua"] = 'project { name = "g" } sku "inner" {}',
    ["my game/deep/inside.kea"] = "", ["broken/keapack.lua"] = "sku 'inner' {",
  }
end

local CASES = {
  { "aud\t", "<audit>" },
  { "help verif\t", "<help><verify>" },
  { "-j 2 --str\tbui\t", "<-j><2><--strict><build>" },
  { "pack de\t--tru\t", "<pack><demo><--trust-map>" },
  { "build demo --explain ma\t", "<build><demo><--explain><master>" },
  { "flags demo ma\t", "<flags><demo><ma>" },
  { "why demo assets/\t", "<why><demo><assets/a.txt>" },
  { "build ar\t", "<build><art book>" },
  { "build 'ar\t", "<build><art book>" },
  { "build \\$\t", "<build><$(touch run)>" },
  { "-D X=zeta build z\t", "<-D><X=zeta><build><zeta>" },
  { "audit --sku d\t", "<audit><--sku><demo>" },
  { "find --sku=d\t", "<find><--sku=demo>" },
  { "ls out.\t", "<ls><out.kea>" },
  { "pack --exe=out.\t", "<pack><--exe=out.kea>" },
  { "ids -o ou\tx", "<ids><-o><outer/x>" },
  { "-C my\\ game build \t", "<-C><my game><build><inner>" },
  { "-C ~/my\\ game build \t", "<-C><HOME/my game><build><inner>" },
  { "-C 'my game' ls de\t\t", "<-C><my game><ls><deep/inside.kea>" },
  { "-C broken build i\t", "<-C><broken><build><i>" },
  { "init --js\t", "<init><--js>" },
}

for name, start in pairs {
  bash = { "bash --norc", "source share/completion.bash" },
  zsh = { "zsh -f", "mv share/completion.zsh share/_keapack; fpath=($PWD/share $fpath);"
    .. " bindkey -e; autoload compinit; compinit -u -D" },
} do
  check.test(name .. " completes commands, options, SKUs and paths", function()
    local folder, expected = project(), {}
    folder:sh { "cp", "-r", shell.root .. "/share", "." }
    local command = { "timeout", "300", "zsh", "-f", shell.root .. "/tests/installing/type.zsh",
                      start[1], start[2] }
    for index, case in ipairs(CASES) do
      command[#command + 1] = "keapack " .. case[1]
      expected[index] = "<keapack>" .. case[2]:gsub("HOME", folder.path)
    end
    check.equal(shell.lines(folder:sh(command, {
      HOME = folder.path, PATH = shell.keapack:match "^(.*)/" .. ":" .. os.getenv "PATH" })),
      expected)
    assert(not folder:has "run" and not folder:has "build")
  end)
end

check.test("completion is silent about a project's faults, and takes any words", function()
  local folder = project()
  for _, words in ipairs { { "-C", "broken", "pack", "" }, { "-C", "absent", "pack", "" },
                           { "-Dx", "-D", "", "init", "" }, { "--", "init", "-" }, { "-=" } } do
    check.equal({ folder:ok("--complete", table.unpack(words)) }, { "words\n", "" })
  end
  check.contains(folder:ok "--complete", "\nbuild\t")
end)
