#!/usr/bin/env bash
# Starts a one-node Slurm and runs deploy/slurm on it, killing and requeuing one task. The dataset
# lands in WORK/data. Needs root, and network, host name and process namespaces of its own.
# Usage: slurm.sh WORK KIND FLAG...
set -euo pipefail
work=$1 kind=$2
shift 2
submit=$PWD/../../deploy/slurm/submit.sh
cd "$work"
trap 'tail -n 20 "$work"/*.log "$work"/data.logs/*' ERR

hostname localhost
ip link set lo up
ip address add 127.0.0.2/8 dev lo # with only 127.0.0.1, Slurm cannot resolve any address

mkdir state spool
head -c 1024 /dev/urandom >munge.key
chmod 400 munge.key
munged --force --key-file="$work/munge.key" --socket="$work/m" --pid-file="$work/munge.pid" \
  --log-file="$work/munge.log" --seed-file="$work/munge.seed"

export SLURM_CONF=$work/slurm.conf
cat >"$SLURM_CONF" <<CONF
ClusterName=test
SlurmctldHost=localhost
SlurmUser=root
AuthInfo=socket=$work/m,cred_expire=5
StateSaveLocation=$work/state
SlurmdSpoolDir=$work/spool
SlurmctldPidFile=$work/slurmctld.pid
SlurmdPidFile=$work/slurmd.pid
SlurmctldLogFile=$work/slurmctld.log
SlurmdLogFile=$work/slurmd.log
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SchedulerParameters=sched_interval=1,batch_sched_delay=0
SlurmdParameters=config_overrides
NodeName=localhost CPUs=16 RealMemory=8192
PartitionName=all Nodes=localhost Default=YES State=UP
CONF
slurmctld
slurmd

# In place of the binary: the first attempt at task 1 is killed once it has written some files.
export SIGHTLINE=$work/unlucky
cat >"$SIGHTLINE" <<'SCRIPT'
#!/usr/bin/env bash
[[ $SLURM_ARRAY_TASK_ID == 1 && -z $SLURM_RESTART_COUNT ]] || exec sightline "$@"
sightline "$@" &
while (($(awk '/^wchar/ { print $2 }' /proc/$!/io) < 200000)); do :; done
kill -KILL $! && echo "Killed"
scontrol requeue "$SLURM_JOB_ID"
sleep 60
SCRIPT
chmod +x "$SIGHTLINE"

"$submit" 3 "$kind" data "$@"
while [[ -n $(squeue --noheader) ]]; do
  ((SECONDS < 400))
  sleep 1
done
cat data.logs/*
tr '\n' ' ' <data.logs/shard-1.log | grep -q 'attempt 1 .*Killed .*attempt 2 .*Wrote [1-9]'
grep -q 'data is whole' data.logs/index.log
