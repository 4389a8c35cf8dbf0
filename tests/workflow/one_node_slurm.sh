#!/usr/bin/env bash
# Usage: one_node_slurm.sh STATE_FOLDER COMMAND...
# Runs COMMAND beside a real SLURM of one node. Start it in new network, mount, process and
# host-name namespaces: it then touches nothing of the machine, and its daemons end with it.
set -euo pipefail
state=$1
shift

hostname localhost
ip link set lo up
ip address add 127.0.0.2/8 dev lo # without a second address, SLURM resolves none

# The executor drops SLURM_CONF before its inner srun, so only the usual path will do.
mount --types tmpfs none /etc/slurm
mount --types tmpfs none /run
mkdir -p /run/munge "$state/controller" "$state/node"
cat >/etc/slurm/slurm.conf <<CONF
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
SlurmUser=root
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
StateSaveLocation=$state/controller
SlurmdSpoolDir=$state/node
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
JobAcctGatherType=jobacct_gather/none
AccountingStorageType=accounting_storage/none
MinJobAge=600
KillWait=5
AuthInfo=cred_expire=5
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_Core_Memory
SchedulerParameters=batch_sched_delay=0
SlurmdParameters=config_overrides
GresTypes=gpu
NodeName=localhost NodeAddr=127.0.0.1 CPUs=16 RealMemory=32000 Gres=gpu:a100:1
PartitionName=main Nodes=localhost Default=YES State=UP MaxTime=1-00:00:00
PartitionName=gpu Nodes=localhost State=UP MaxTime=1-00:00:00
EnforcePartLimits=ALL
CONF
echo "Name=gpu Type=a100 File=/dev/null" >/etc/slurm/gres.conf # to be asked for, not to be used

mungekey --keyfile /run/munge/key
munged --force --key-file /run/munge/key --log-file "$state/munge.log" --seed-file /run/munge/seed
slurmctld -L "$state/controller.log"
slurmd -L "$state/node.log"
"$@"
squeue --states=all --noheader --Format=Comment:200,State,Partition,RestartCnt,TimeLimit,MinMemory,tres-per-job >"$state/jobs"
