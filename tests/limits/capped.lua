-- Runs keapack under caps on memory and processor time, so that a limit that fails to hold fails
-- its test and not the machine.
local shell = require "support.shell"

local MEGABYTES, SECONDS = 600, 20

-- ASan reserves terabytes of addresses, so it has to hold its own cap. Wine reserves gigabytes.
local cap = shell.run({ "grep", "-q", "__asan_init", shell.keapack }).status == 0
  and ("export ASAN_OPTIONS=$ASAN_OPTIONS:hard_rss_limit_mb=%d:quarantine_size_mb=16"):format(
    MEGABYTES)
  or (shell.wine and "ulimit -d " or "ulimit -v ") .. MEGABYTES * 1000

-- `line` is keapack's arguments, for the shell. Returns standard error.
return function(status, folder, line, env)
  return shell.expect(status, shell.run(
    ("%s; ulimit -t %d; %s -j 2 %s"):format(cap, SECONDS, shell.quote(shell.keapack), line),
    { dir = folder.path, env = env })).err
end
