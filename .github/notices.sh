#!/bin/bash
# notices.sh TARGET: prints the licences and notices of all that the program for TARGET is built from.
# The packages of studies/pages must be installed.
# Whole crates are searched, because fonts and C sources have licences of their own in subfolders.
set -euo pipefail
target=$1
pages=$PWD/studies/pages

linked=$(cargo tree --locked --package sheetlab --target "$target" --edges normal --prefix none --format '{p}')
crates=$(cargo metadata --locked --format-version 1 | jq -r --arg linked "$linked" '
    ($linked | split("\n") | map(split(" ")[:2] | join(" "))) as $names
    | .packages[] | select(.source and ("\(.name) v\(.version)" | IN($names[])))
    | [.name, .version, .license // "see below", .manifest_path, (.authors | join(", "))] | @tsv')

echo "sheetlab for $target contains the following work of others, and the DejaVu fonts (see dejavu)."
echo "LICENSE-MIT and LICENSE-APACHE give the terms for a crate that names one of them and has no text of its own."
while IFS=$'\t' read -r name version licence manifest authors; do
    printf '\n======== %s %s (%s)\n%s\n' "$name" "$version" "$licence" "${authors:+By $authors}"
    cd "$(dirname "$manifest")"
    texts=$(find . -type f -not -name '*.rs' | grep -iE '/[^/]*(licen[cs]e|copying|copyright|notice)' | sort || true)
    if [ -z "$texts" ]; then
        [[ $licence =~ MIT|Apache-2.0 && $licence != *AND* ]] && continue
        echo "$name $version is under $licence and has no text of it; add one to the notices" >&2
        exit 1
    fi
    while read -r text; do
        printf '\n-------- %s\n\n' "${text#./}"
        cat "$text"
    done <<< "$texts"
done <<< "$crates"

# The bundler knows which packages have code in the pages.
bundle=$(mktemp -d)
trap 'rm -r "$bundle"' EXIT
node "$pages/build.mjs" "$pages" "$bundle"
echo
gzip -dc "$bundle/notices.txt.gz"
