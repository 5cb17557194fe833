# What the manual's shell blocks run in. The commands are the real ones, with less data and fewer epochs.
set -euo pipefail
trap 'kill $(jobs -p) 2>/dev/null || true; wait' EXIT

# The manual leaves a server running in another terminal.
in_background() {
  local log
  log=$(mktemp -p .)
  "$@" >"$log" 2>&1 &
  until grep -E " at (http|ws|redis)://" "$log"; do
    kill -0 $! || { cat "$log"; exit 1; }
    sleep 0.1
  done
}

check_outputs() {
  while (($# > 1)); do
    if [[ $1 =~ ^--(out|report|csv|events|gltf|live-link)$ && ! -s $2 ]]; then echo "No $2"; exit 1; fi
    shift
  done
}

nodling() {
  echo "$ nodling $*"
  local run=(node "$CLI" "$@")
  case "$*" in
    demo* | "study serve"*) in_background "${run[@]}" --port 0; kill -INT $!; wait $! ;;
    serve*) in_background "${run[@]}" --port "$SERVER_PORT" ;;
    worker*) in_background "${run[@]}" ;;
    "data simulated"*--effect*) "${run[@]}" --dyads 6 --minutes 1 ;;
    "data simulated"*) "${run[@]}" --dyads 6 --minutes 0.5 ;;
    "data ami --out"* | "data diao --out"*) "${run[@]}" --from "$NODLING_DATA/$2" ;;
    "analyze generator"*) "${run[@]}" --epochs 1 --repeats 2 ;;
    train*webgpu*) "${run[@]}" --epochs 1 --no-motion ;;
    train*) "${run[@]}" --epochs 1 ;;
    evaluate*--folds*) "${run[@]}" --epochs 1 --folds 2 ;;
    *) "${run[@]}" ;;
  esac
  check_outputs "$@"
}

npx() { "$@"; }

python() { /usr/bin/python3 "$@" "ws://127.0.0.1:$SERVER_PORT/v1/listen"; }

npm() {
  case "$1" in
    start) nodling demo ;;
    # CI runs these itself, and installs the packed file.
    ci | test) ;;
    install) for name in "${@:2}"; do [[ $name == --* || $name == *.tgz || -d $ROOT/node_modules/$name ]]; done ;;
    *) false ;;
  esac
}

# Not run: others' programs, which download, and a measurement that retrains on all three public sets.
pip() { :; }
micromamba() { :; }
whisper() { [[ -s $1 ]]; }
tsx() { [[ -s $ROOT/$1 ]]; }
