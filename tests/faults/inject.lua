-- Faults at chosen system calls of the real keapack, by strace.
local Folder = require "support.folder"
local check = require "support.check"
local shell = require "support.shell"

local inject = {}

-- By what they do, since the names differ between processors.
inject.calls = { write = "pwrite64", size = "ftruncate", sync = "fsync", rename = "/^rename",
                 remove = "/^unlink", read = "pread64" }

local can_trace

-- The command line for `keapack WORDS` under strace. The leak checker cannot work there.
function inject.command(options, words)
  can_trace = can_trace or shell.run("strace -o /dev/null true").status == 0
  if not can_trace then check.skip "strace cannot run here" end
  return ('env ASAN_OPTIONS="$ASAN_OPTIONS:detect_leaks=0" strace -qq %s "$KEAPACK" -j1 %s')
    :format(options, words)
end

-- `call` is a key of inject.calls, or the exact name of a system call.
function inject.options(log, call, fault, number)
  call = inject.calls[call] or call
  return ("-o %s -e trace=%s -e inject=%s:%s:when=%s"):format(log, call, call, fault, number)
end

function inject.run(folder, words, call, fault, number)
  local options = inject.options("/dev/null", call, fault, number)
  return shell.run(inject.command(options, words), { dir = folder.path })
end

function inject.copy(folder)
  local copy = Folder.new()
  folder:sh { "cp", "-a", ".", copy.path }
  return copy
end

-- Runs `keapack WORDS` in a new copy of `start` for each such call that it makes, with `fault` at
-- that one, and gives `judge` the copy and the result.
function inject.each(start, words, call, fault, judge)
  local probe = inject.copy(start)
  probe:sh(inject.command("-o trace -e signal=none -e trace=" .. inject.calls[call], words))
  local calls = shell.lines(probe:read "trace")
  assert(#calls > 0, "there is no such call: " .. call)
  -- strace counts each system call apart, and one kind may be several.
  local counts = {}
  for _, line in ipairs(calls) do
    local name = line:match "^[%w_]+"
    counts[name] = (counts[name] or 0) + 1
    local folder = inject.copy(start)
    local ok, problem = pcall(judge, folder, inject.run(folder, words, name, fault, counts[name]))
    if not ok then error(("%s at %s\n%s"):format(fault, line, problem), 2) end
  end
end

-- Stops `keapack WORDS` just after that call, runs the script `meanwhile`, in which `resume` lets
-- it go on, and returns keapack's result. With `path`, only calls on that file count.
function inject.pause(folder, words, call, number, meanwhile, path)
  local options = "-f " .. inject.options("trace", call, "signal=STOP", number)
    .. (path and ' -P "$(realpath ' .. path .. ')"' or "")
  return shell.run(([[
    : > trace; %s & run=$!
    until grep -q 'stopped by' trace; do kill -0 $run || exit 98; sleep 0.02; done
    resume() { kill -CONT $(sed 's/ .*//; q' trace); wait $run; status=$?; }
    %s
    [ "$status" ] || resume; exit $status]]):format(inject.command(options, words), meanwhile),
    { dir = folder.path })
end

-- Temporary files, and files of the cache that were never finished.
function inject.litter(folder)
  local litter = {}
  for _, path in ipairs(shell.lines(folder:sh "find . -name '*.tmp' -o -name '*.keacache'")) do
    if folder:read(path):sub(-8) ~= "KEACACH1" then litter[#litter + 1] = path end
  end
  return litter
end

-- The files directly in `path` whose names are not hidden, by name.
function inject.files(folder, path)
  local files = {}
  for _, name in ipairs(shell.lines(folder:sh { "ls", path })) do
    files[name] = folder:read(path .. "/" .. name)
  end
  return files
end

function inject.same(a, b)
  return (pcall(check.equal, a, b))
end

-- A fault that kills, and the failures that each kind of call can have.
inject.KILL = "signal=KILL"
inject.failures = {
  { "write", "error=ENOSPC", "No space left on device" },
  { "sync", "error=EIO", "Input/output error" },
  { "rename", "error=EIO", "Input/output error" },
}

return inject
