#!/usr/bin/env bash
# How store/ was made: January's file was deleted and February's first day was purged, so format 1 kept both.
# The argument is the launcher of a checkout of 8ea367e.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
work=/tmp/ashlar-format-1
mkdir "$work" "$work/orders"
trap 'rm -rf "$work"' EXIT
cp "$here/model.json" "$work"
printf '%s\n' day,buyer,qty 2024-01-05,ann,1 2024-01-31,bob,2 >"$work/orders/jan.csv"
printf '%s\n' day,buyer,qty 2024-02-01,cy,4 2024-02-02,ann,8 2024-02-03,di,16 >"$work/orders/feb.csv"
"$1" build "$work/model.json" --store "$work/built"
rm "$work/orders/jan.csv"
printf '%s\n' day,buyer,qty 2024-02-02,ann,8 2024-02-03,di,16 2024-02-04,bob,32 >"$work/orders/feb.csv"
"$1" build sales --store "$work/built"
rm -rf "$here/store"
"$1" backup "$here/store" --store "$work/built"
# The record of the job names the machine that ran it.
rm -f "$here"/store/{ashlar-store.lock,roots/job*,blobs/job*}
