-- A real Slurm of one node, on loopback. It stops when it is closed or this process ends.
local Folder = require "support.folder"
local servers = require "team.servers"
local shell = require "support.shell"

local Slurm = {}
Slurm.__index = Slurm

local CONFIGURATION = [[
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
SlurmctldPort=$controller
SlurmdPort=$node
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
AuthType=auth/none
CredType=cred/none
SlurmUser=$user
SlurmdUser=$user
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
MailProg=/bin/true
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0
SlurmdParameters=config_overrides
ReturnToService=2
KillWait=2
StateSaveLocation=$folder/state
SlurmdSpoolDir=$folder/spool
SlurmctldPidFile=$folder/slurmctld.pid
SlurmdPidFile=$folder/slurmd.pid
NodeName=localhost NodeAddr=127.0.0.1 CPUs=$cpus
PartitionName=cook Nodes=ALL Default=YES State=UP
PartitionName=night Nodes=ALL State=UP
]]

-- The daemons end with the script's input. Tasks would outlive them, so those are cancelled first.
local KEEPER = [[
trap '' HUP INT TERM
slurmctld -D -c > slurmctld.log 2>&1 &
controller=$!
slurmd -D -N localhost > slurmd.log 2>&1 &
node=$!
read -r line
scancel --me --full --signal=KILL
scancel --me
for try in $(seq 50); do [ -n "$(squeue -h)" ] && sleep 0.1 || break; done
kill -9 $controller $node
wait
]]

-- The daemons listen at the address of the machine's name. Where that is not on loopback, they get
-- a name of their own.
local function confinement()
  local address = shell.run('getent ahostsv4 "$(hostname)"').out
  if address:find "^127%." then return "" end
  local prefix = [[unshare --uts sh -c 'hostname localhost && exec "$@"' - ]]
  assert(shell.run(prefix .. "true").status == 0,
    "Slurm would listen beyond loopback: give this machine's name a 127 address in /etc/hosts")
  return prefix
end

-- It runs `cpus` tasks at once, 64 unless given. Its clients need `env` in their environment.
function Slurm.start(cpus)
  local folder = Folder.new { keeper = KEEPER }
  local values = { folder = folder.path, cpus = cpus or 64, user = shell.must "id -un":match "%S+" }
  values.controller, values.node = servers.free_port(2)
  folder:write { ["slurm.conf"] = CONFIGURATION:gsub("%$(%l+)", values) }
  folder:sh "mkdir state spool"
  local env = { SLURM_CONF = folder.path .. "/slurm.conf" }
  local keeper = assert(io.popen(
    ("cd %s && SLURM_CONF=%s PATH=$PATH:/usr/sbin exec setsid -w %ssh keeper > keeper.log 2>&1")
    :format(shell.quote(folder.path), shell.quote(env.SLURM_CONF), confinement()), "w"))
  local cluster = setmetatable({ folder = folder, env = env, keeper = keeper }, Slurm)
  local deadline = os.time() + 30
  while shell.run("sinfo -h -p cook -o %t", { env = env }).out ~= "idle\n" do
    if os.time() > deadline then
      cluster:stop()
      error("Slurm did not start:\n" .. folder:sh "cat *.log")
    end
    shell.must "sleep 0.1"
  end
  return cluster
end

-- Runs one of Slurm's commands, and returns its output.
function Slurm:sh(command)
  return self.folder:sh(command, self.env)
end

function Slurm:stop()
  if self.keeper then self.keeper:close() end
  self.keeper = nil
end

Slurm.__close = Slurm.stop
Slurm.__gc = Slurm.stop

return Slurm
