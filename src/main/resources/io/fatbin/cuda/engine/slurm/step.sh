# Arguments: FOLDER... -- DIRECTORY LOG PROGRAM..., each after an "=", or srun would act on a lone ":".
echo "cuda-step-node $SLURMD_NODENAME"
for word; do
  set -- "$@" "${word#=}"
  shift
done
# A network file system asks its server about a folder when that is opened.
while [ "$1" != -- ]; do
  true 2>/dev/null <"$1"
  shift
done
directory=$2 log=$3
shift 3
cd "$directory" && if [ -z "$log" ]; then "$@"; else "$@" >"$log" 2>&1; fi
printf '\ncuda-step-exit %d\n' $?
