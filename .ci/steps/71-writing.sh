#!/usr/bin/env bash
# `--write` loses nothing to a real SIGKILL at each call that alters the disk, nor to a disk that really fills up.
set -euo pipefail
command -v strace > /dev/null || { apt-get update -qq && apt-get install -qq -y strace; }

# The small disk is a mount that only this script sees.
if [[ ${1:-} != inside ]]; then
  flags=(--mount)
  [[ $(id -u) == 0 ]] || flags+=(--map-root-user)
  scratch=$(mktemp -d)
  trap 'rm -rf "$scratch"' EXIT
  unshare "${flags[@]}" bash "$0" inside "$scratch"
  exit
fi
cd "$2"

fail() {
  echo "error: $*" >&2
  exit 1
}

# Two modules that share a file, and so must change together. Escapes show a value that is rewritten twice.
mkdir -p old/a old/b
cat > old/a/shared.tf << 'CODE'
variable "n" {
  type    = "string"
  default = "7"
}
CODE
ln -s ../a/shared.tf old/b/shared.tf
for module in a b; do
  cat > "old/$module/main.tf" << 'CODE'
output "half" {
  value = "${var.n / 2} %{literal}"
}
CODE
done
cp -a old new
"$TFLIFT" --quiet --write new
! diff -rq old new > /dev/null || fail "the fixture needs no migration"

# same TREE: whether the files that Terraform reads are those of TREE.
same() {
  diff -r --no-dereference --exclude='.tflift-*' "$1" work > /dev/null
}

kills=0 mixes=0
for call in write fsync fchmod fchown '?link,?linkat' '?rename,?renameat,?renameat2' '?unlink,?unlinkat'; do
  for ((nth = 1; ; nth++)); do
    rm -rf work && cp -a old work
    code=0
    { strace -f -o /dev/null -e "inject=$call:signal=KILL:when=$nth" "$TFLIFT" --quiet --write work; } 2> log || code=$?
    ((code != 0)) || break
    ((code == 137)) || fail "exit code $code at $call $nth: $(cat log)"
    kills=$((kills + 1))
    for file in work/*/*.tf; do
      cmp -s "$file" "old/${file#work/}" || cmp -s "$file" "new/${file#work/}" || fail "$file is half written"
    done
    if ! same old && ! same new; then
      mixes=$((mixes + 1))
      for module in a b; do
        code=0
        "$TFLIFT" --quiet "work/$module" > /dev/null 2>&1 || code=$?
        ((code == 2)) || fail "a dry run took the half-written $module for whole, after a kill at $call $nth"
      done
    fi
    "$TFLIFT" --quiet --write work
    diff -r --no-dereference new work || fail "the next run did not finish the work, after a kill at $call $nth"
  done
done
((mixes > 0)) || fail "no kill fell between two renames"
echo "$kills kills, $mixes of them between two renames: the next run always finished the work"

rm -rf work && cp -a old work
strace -f -o /dev/null -e 'inject=?rename,?renameat,?renameat2:signal=INT:when=2' "$TFLIFT" --quiet --write work 2> log ||
  fail "Ctrl-C stopped the write: $(cat log)"
diff -r --no-dereference new work
echo "after Ctrl-C the write was finished"

mkdir disk
mount -t tmpfs -o size=1m tmpfs disk
for ((size = 16; ; size += 4)); do
  rm -rf disk/*
  mount -o "remount,size=${size}k" disk
  cp -a old disk/work
  "$TFLIFT" --quiet --write disk/work 2> log && break
  grep -q "No space left on device" log || fail "$(cat log)"
  diff -r --no-dereference old disk/work || fail "a disk of $size kB was left changed"
done
((size > 16)) || fail "the disk never filled up"
diff -r --no-dereference new disk/work
echo "$(((size - 16) / 4)) disks that were too small were left as they were"
