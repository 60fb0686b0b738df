#!/bin/bash
# archive.sh TARGET PROGRAM FOLDER: packs a built program with the manual, the licences and the notices.
# Run it from the root of the checkout, on Linux.
set -euo pipefail
target=$1 program=$2
mkdir -p "$3"
folder=$(realpath "$3")

id=$(cargo pkgid --locked sheetlab)
name=sheetlab-${id##*@}-$target
stage=$(mktemp -d)
trap 'rm -r "$stage"' EXIT

mkdir "$stage/$name"
install -m 755 "$program" "$stage/$name"
cp -r README.md CITATION.cff LICENSE-MIT LICENSE-APACHE docs "$stage/$name"
# The manual links to the bundled studies and their sheets.
git ls-files -z studies/guardian studies/tariff | xargs -0 cp --parents -t "$stage/$name"
.github/notices.sh "$target" > "$stage/$name/THIRD-PARTY-NOTICES.txt"
cp "$(rustc --print sysroot)/share/doc/rust/COPYRIGHT-library.html" "$stage/$name/RUST-NOTICES.html"

cd "$stage"
case $target in
    *-windows-*) zip -qr "$folder/$name.zip" "$name" ;;
    *) tar -czf "$folder/$name.tar.gz" "$name" ;;
esac
