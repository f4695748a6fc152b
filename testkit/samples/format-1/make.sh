#!/usr/bin/env bash
# Makes store/ anew. Once format 1 is released that is never done again: a later format gets a folder of its own.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
work=/tmp/ashlar-format-1
mkdir "$work"
trap 'rm -rf "$work"' EXIT
cp "$here"/*.csv "$here"/model.json "$work"
"$here"/../../../../../ashlar build "$work/model.json" --store "$work/built"
rm -rf "$here/store"
"$here"/../../../../../ashlar backup "$here/store" --store "$work/built"
# The record of the job names the machine that ran it.
rm -f "$here"/store/{ashlar-store.lock,roots/job*,blobs/job*}
