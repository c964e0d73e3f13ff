-- Each row of the table in docs/stored.md, through git itself.
local check = require "support.check"
local project = require "store.project"
local shell = require "support.shell"

local DRIVER = [[
  git config merge.keapack.driver '"$K" merge %O %A %B %P'
  mkdir -p .git/info; printf '%s merge=keapack\n' assets.kesa tags.ket >>.git/info/attributes]]

-- Both branches start from a record for a.txt. Also returns what git said.
local function merge(one, two, setup)
  local folder = project(nil, { [".gitignore"] = "build\n", [".gitattributes"] = "*.png binary" })
  return folder, folder:sh(([[set -e
    git() { command git -c user.name=test -c user.email=test@example.invalid "$@"; }
    k() { "$K" "$@" >/dev/null; }
    save() { git add -A; git commit -qm "$1"; }
    git init -qb one; k tag set k=a a.txt; k tag add k j=x; save base; git branch two
    %s
    %s; save one; git checkout -q two
    %s; save two; git merge -q --no-edit one 2>&1 || true]]):format(setup or "", one, two),
    { K = shell.keapack, GIT_CONFIG_GLOBAL = "/dev/null" })
end

check.test("branches that add neighbouring records merge", function()
  local folder = merge("k tag add k=b; k tag set k=b b.txt", "k tag add k=c; k tag set k=c c.txt")
  check.equal(folder:lines("find", "--tag", "k"), { "a.txt", "b.txt", "c.txt" })
  check.contains(folder:read ".gitattributes", "*.png binary\n/assets.kesa merge=union\n")
end)

check.test("a union that doubles a record, or revives a moved one, says so", function()
  check.contains(merge("k tag set j=x a.txt", "k add b.txt"):fails("pack", "all"),
    "two different records for 'a.txt'", "tag:j=x", "a merge can leave both")
  check.contains(merge("k mv a.txt z.txt", "k add b.txt"):fails("pack", "all"),
    "there is a record for 'a.txt', but no such asset", "'keapack rm' the record",
    "has a record, but its file is gone")
end)

check.test("the driver keeps a removal or a change beside an addition", function()
  local folder = merge("k rm a.txt; k tag remove k=a", "k tag add k=b; k add b.txt", DRIVER)
  check.equal(folder:read "assets.kesa", "asset b.txt\n")
  check.equal(folder:read "tags.ket", "key j\ntag j=x\nkey k\ntag k=b\n")
  folder = merge("k tag set j=x a.txt", "k add b.txt", DRIVER)
  check.equal(folder:read "assets.kesa", "asset a.txt tag:j=x tag:k=a\nasset b.txt\n")
  check.equal(folder:sh "git status --short", "")
end)

check.test("the driver leaves a real disagreement as a conflict", function()
  local folder, said = merge("k tag set j=x a.txt", "k rm a.txt; k add b.txt", DRIVER)
  check.contains(said, "disagree about the record of 'a.txt'")
  check.equal(folder:read "assets.kesa",
    "asset b.txt\n<<<<<<< ours\n=======\nasset a.txt tag:j=x tag:k=a\n>>>>>>> theirs\n")
  check.equal(folder:sh "git status --short", "UU assets.kesa\n")
  check.contains(folder:fails "find", "conflict marker")
end)

check.test("the driver merges comments, and writes nothing from a bad file", function()
  local folder = project(nil, { base = "# a\nasset a\nasset b # old\n", bad = "nonsense\n",
    ours = "# top\n\n# a\nasset a\nasset b # ours\n", theirs = "# a\nasset b # theirs\n# end\n" })
  local before = folder:read "ours"
  folder:fails("merge", "base", "ours", "bad", "assets.kesa")
  folder:fails("merge", "base", "ours", "absent", "assets.kesa")
  folder:misused("merge", "base", "ours", "theirs", "notes.txt")
  check.equal(folder:read "ours", before)
  folder:ok("merge", "base", "ours", "theirs", "assets.kesa")
  check.equal(folder:read "ours", "# top\n\n# a\nasset b # ours # theirs\n# end\n")
end)
