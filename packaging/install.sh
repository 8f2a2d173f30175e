#!/bin/sh
# Installs cldoctor @VERSION@ for one user of Linux or macOS. It needs no root, and adds one file:
# cldoctor in ~/.local/bin, or in the folder that CLDOCTOR_INSTALL_DIR names.

# A shell reads up to the closing brace before it runs anything, so half a download does nothing.
{
    set -eu

    # packaging/installers fills these in for each release.
    address='@ADDRESS@'
    version='@VERSION@'
    checksums='@CHECKSUMS@'

    from_source='With Rust, "cargo install --path ." builds it from its source code.'
    elsewhere='To choose the folder, first run: export CLDOCTOR_INSTALL_DIR=FOLDER'

    fail() {
        printf 'error: %s\n' "$1" >&2
        shift
        printf '%s\n' "$@" 'Nothing was installed.' >&2
        exit 1
    }

    have() { command -v "$1" >/dev/null; }

    # Prints $1 so that it can be pasted into a shell.
    quoted() {
        case $1 in
        *[!A-Za-z0-9_./-]*) printf "'%s'" "$(printf %s "$1" | sed "s/'/'\\\\''/g")" ;;
        *) printf %s "$1" ;;
        esac
    }

    # Sets $name, the release file for this machine, and $checksum.
    choose_file() {
        system=$(uname -s)
        cpu=$(uname -m)
        case $system in
        Linux)
            if ldd --version 2>&1 | grep -q musl; then
                fail 'this system uses musl, as Alpine does, and the release needs glibc.' "$from_source"
            fi
            name=cldoctor-$version-$cpu-unknown-linux-gnu
            ;;
        Darwin)
            # Under Rosetta, uname says x86_64 on Apple silicon too.
            if [ "$cpu" = arm64 ] || [ "$(sysctl -n hw.optional.arm64 2>/dev/null)" = 1 ]; then
                cpu=aarch64
            fi
            name=cldoctor-$version-$cpu-apple-darwin
            ;;
        MINGW* | MSYS* | CYGWIN*)
            fail 'this script is for Linux and macOS. In PowerShell, run:' "  irm $address/install.ps1 | iex"
            ;;
        *) fail "cldoctor does not run on $system." ;;
        esac
        checksum=$(echo "$checksums" | sed -n "s/  $name.tar.gz\$//p")
        [ -n "$checksum" ] || fail "cldoctor $version has no file for $system on this CPU ($cpu)." "$from_source"
    }

    # Defines download and sha256 with the programs that this machine has.
    choose_programs() {
        if have curl; then
            download() { curl -fsSL --connect-timeout 60 --speed-time 60 -o "$2" "$1"; }
        elif have wget; then
            download() { wget -nv -t 3 -T 60 -O "$2" "$1"; }
        else
            fail 'neither curl nor wget is installed. Install one of them, and try again.'
        fi
        if have sha256sum; then
            sha256() { sha256sum; }
        elif have shasum; then
            sha256() { shasum -a 256; }
        else
            fail 'neither sha256sum nor shasum is installed. Install one of them, and try again.'
        fi
        for program in tar gzip; do
            have "$program" || fail "$program is not installed. Install it, and try again."
        done
    }

    # Sets $folder, and $work inside it: only within one file system does a rename replace a file in one step.
    prepare_folder() {
        folder=${CLDOCTOR_INSTALL_DIR:-${HOME:?set it, or CLDOCTOR_INSTALL_DIR}/.local/bin}
        case $folder in
        /*) ;;
        *) folder=$PWD/$folder ;;
        esac
        folder=${folder%/}
        [ ! -d "$folder/cldoctor" ] || fail "$folder/cldoctor is a folder." "$elsewhere"
        work=$(mkdir -p "$folder" 2>/dev/null && mktemp -d "$folder/.cldoctor.XXXXXX" 2>/dev/null) ||
            fail "cannot write to $folder." "$elsewhere"
        trap 'rm -rf "$work"' EXIT
        trap 'exit 1' HUP INT PIPE TERM
    }

    install_file() {
        echo "Downloading $address/$name.tar.gz"
        reason=$(download "$address/$name.tar.gz" "$work/archive" 2>&1) ||
            fail "the download failed. Check the connection and whether $folder is full." "$reason"
        received=$(sha256 <"$work/archive" | cut -d ' ' -f 1)
        [ "$received" = "$checksum" ] ||
            fail 'the download has the wrong checksum: it was damaged or changed on the way.' \
                "  expected $checksum" "  received $received"
        tar -xzOf - "$name/bin/cldoctor" <"$work/archive" >"$work/cldoctor" || fail "cannot unpack into $folder."
        chmod 755 "$work/cldoctor"
        # An older copy that works is worth more than a new one that cannot start.
        reason=$("$work/cldoctor" --version 2>&1) || fail "cldoctor does not start here, from $folder." "$reason"
        mv -f "$work/cldoctor" "$folder/cldoctor"
        echo "Installed cldoctor $version as $folder/cldoctor"
    }

    say_what_is_next() {
        next=cldoctor
        found=$(command -v cldoctor || true)
        if [ "$found" != "$folder/cldoctor" ]; then
            next=$(quoted "$folder/cldoctor")
            if [ -n "$found" ]; then
                printf '\nThe name "cldoctor" still starts %s. To change that in this terminal:\n' "$found"
            else
                printf '\nThat folder is not on your PATH. To make the name "cldoctor" work in this terminal:\n'
            fi
            printf '  export PATH=%s:"%s"\n' "$(quoted "$folder")" "\$PATH"
        fi
        printf '\nNext, run:\n  %s\n' "$next"
    }

    case $address in
    @*) fail 'this is the template. Use the install.sh of a release.' "$from_source" ;;
    esac
    [ $# -eq 0 ] || fail 'this script takes no arguments.' "$elsewhere"
    choose_file
    choose_programs
    prepare_folder
    install_file
    say_what_is_next
}
