#!/usr/bin/env bash
# Unpacks Godot 4 and Tiled from Debian unstable into a folder, and puts their commands in its `bin`.
# Debian 12 has only Godot 3 and Tiled 1.8. Nothing outside the folder changes.
set -euo pipefail

folder=$(realpath -m "${1:?usage: unpack_clients.sh FOLDER}")
tree=$folder/tree
state=$folder/apt
if [ -d "$folder/bin" ]; then
    exit
fi

# The mirror that this system already uses.
# shellcheck disable=SC2016
mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sed -n 1p)
if [ -z "$mirror" ]; then
    echo "apt knows no mirror of Debian; run apt-get update, or put Godot 4 and Tiled 1.12 on PATH" >&2
    exit 1
fi

# An apt of its own, which takes nothing to be installed, so that it fetches every library too.
mkdir -p "$state/lists/partial" "$state/archives/partial" "$tree"
touch "$state/status"
echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror unstable main" >"$state/sources.list"
own_apt() {
    apt-get --quiet --yes \
        --option Dir::Etc::SourceList="$state/sources.list" \
        --option Dir::Etc::SourceParts=/dev/null \
        --option Dir::State::Lists="$state/lists" \
        --option Dir::State::Status="$state/status" \
        --option Dir::Cache="$state" \
        --option Dir::Cache::Archives="$state/archives" \
        "$@"
}
own_apt update --error-on=any
own_apt install --download-only --no-install-recommends godot tiled
for package in "$state"/archives/*.deb; do
    dpkg-deb --extract "$package" "$tree"
done
rm -r "$state"

# The programs need unstable's C library, and so its loader. They look for their own files from
# where the running executable is, which is then the loader, so it goes beside them.
libraries=$(dirname "$tree"/usr/lib/*/libc.so.6)
cp "$libraries"/ld-linux*.so.* "$tree/usr/bin/loader"
mkdir -p "$folder/commands"
for program in godot tiled tmxrasterizer; do
    cat >"$folder/commands/$program" <<END
#!/bin/sh
export QT_PLUGIN_PATH='$libraries/qt5/plugins:$libraries/qt6/plugins'
exec '$tree/usr/bin/loader' --library-path '$libraries:$libraries/pulseaudio' '$tree/usr/bin/$program' "\$@"
END
    chmod +x "$folder/commands/$program"
    QT_QPA_PLATFORM=offscreen "$folder/commands/$program" --version
done
# Last, so that a run that was cut short is not taken for a finished one.
mv "$folder/commands" "$folder/bin"
