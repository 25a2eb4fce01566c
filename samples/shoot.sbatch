#!/bin/sh
# Grades a folder or one long clip as a Slurm job array, one shard a task. The arguments are lutgrade's:
#
#     sbatch --array=1-32 shoot.sbatch shoot/ --lut look.cube -o graded/
#     sbatch --array=1-32 shoot.sbatch film.mov --lut look.cube --segment 60 -o graded.mov
#
# Input and output must be on a file system that the nodes share. Add --gpus=1 to sbatch for CUDA.
# After a failure or a time limit, submit the whole array again: finished files and parts are
# passed over. The task that finishes last joins a clip's parts.
#
#SBATCH --job-name=lutgrade
#SBATCH --array=1-8
#SBATCH --cpus-per-task=8
#SBATCH --time=1:00:00
#SBATCH --output=lutgrade-%A-%a.log
set -eu

count=${SLURM_ARRAY_TASK_COUNT:?submit this with sbatch}
if [ "$SLURM_ARRAY_TASK_MIN" -gt 1 ] ||
    [ $((SLURM_ARRAY_TASK_MAX - SLURM_ARRAY_TASK_MIN + 1)) -ne "$count" ]; then
    echo "shoot.sbatch: --array must be one range from 0 or 1 with no gaps, such as 1-32" >&2
    exit 2
fi
shard=$((SLURM_ARRAY_TASK_ID - SLURM_ARRAY_TASK_MIN + 1))
exec lutgrade --shard "$shard/$count" --threads "${SLURM_CPUS_PER_TASK:-1}" "$@"
