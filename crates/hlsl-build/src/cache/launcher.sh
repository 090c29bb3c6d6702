#!/bin/sh
# shellcheck disable=SC3013 # -ef is POSIX since 2024, and in every sh before
# Written by hd, and rewritten before each build. It runs one compile through
# the compiler cache, with no worktree's path in the cache key. It needs
# neither hd nor its environment, so a bare ninja can use it.

tool=         # ccache, sccache, or the distributor when there is no cache
program=      # where that is
distributor=  # distcc or icecc, for ccache to compile through
build=        # the build directory
worktree=     # the worktree that holds it; empty when none does
up=           # the way from the first to the second, such as ../
other=        # a second worktree that this tree compiles from
link=         # a symlink to it, from the build directory
team_cache=   # its URL, under sccache
#settings

log=$build/hd-cache/cache.log
compiler_log=$build/hd-cache/compiler.log

# Sets $family from what CMake found out about the compiler $1.
identify() {
  family=
  for file in "$build"/CMakeFiles/*/CMakeC*Compiler.cmake; do
    [ -f "$file" ] || continue
    {
      read -r line
      case $line in *"_COMPILER \"$1\")") ;; *) continue ;; esac
      while read -r line; do
        case $line in
          *'_COMPILER_ID "GNU")') family=gcc ;;
          *'_COMPILER_ID "'*'Clang")') family=clang ;;
          # Clang before 12 lacks -ffile-compilation-dir.
          *'_COMPILER_VERSION "'[1-9].* | *'_COMPILER_VERSION "1'[01].*)
            [ "$family" = gcc ] || family=
            ;;
          *'_SIMULATE_ID "MSVC")') family= && return ;;
          *'_SIMULATE_ID '*) return ;;
        esac
      done
    } <"$file"
  done
}

# Sets $path to $1 as the build directory reaches it.
relative() {
  path=$1
  respelt=$real${path#"$alias"}
  [ ! "$respelt" -ef "$path" ] || path=$respelt
  case $path in
    "$build" | "$build"/*) path=.${path#"$build"} ;;
    "$worktree" | "$worktree"/*) path=${up%/}${path#"$worktree"} ;;
    "${other:-/}" | "${other:-/}"/*) path=$link${path#"$other"} ;;
  esac
}

# A cached diagnostic holds relative paths; an editor needs this tree's.
absolute_diagnostics() {
  build=$build worktree=$worktree up=$up other=$other link=$link awk '
    function swap(from, to) {
      if (index(rest, from) != 1) return 0
      rest = to "/" substr(rest, length(from) + 1)
      return 1
    }
    {
      match($0, /^(In file included from | +(inlined )?from |\033\[[0-9;]*[mK])*/)
      lead = substr($0, 1, RLENGTH)
      rest = substr($0, length(lead) + 1)
      if (!swap(ENVIRON["up"], ENVIRON["worktree"]) && !swap("./", ENVIRON["build"]) &&
          ENVIRON["link"] != "")
        swap(ENVIRON["link"] "/", ENVIRON["other"])
      print lead rest
    }'
}

# hd creates the log for the length of a build that it reports on.
record() {
  [ ! -f "$log" ] || echo "$1" >>"$log"
}

attempt() {
  output=$("$@" 2>&1)
  status=$?
}

# sccache waits a minute on every compile for storage that is down, so ask first.
# Every project that hd builds needs Python.
team_cache_answers() {
  down=$build/hd-cache/team-cache-down
  [ -z "$(find "$down" -mmin -1 2>/dev/null)" ] || return
  team_cache=$team_cache python3 -IS -c '
import os, socket, urllib.parse
url = urllib.parse.urlsplit(os.environ["team_cache"])
port = url.port or {"http": 80, "https": 443}.get(url.scheme, 6379)
socket.create_connection((url.hostname, port), 3)' 2>/dev/null
  [ $? -eq 1 ] || return 0
  : >"$down"
  return 1
}

run_sccache() {
  if [ -z "$team_cache" ] || team_cache_answers; then
    attempt "$program" "$@"
    case $status$output in
      2*'sccache: error'*) ;;
      *)
        [ -z "$family" ] || record sccache_request
        # A server that was started without the team cache stays without it.
        case $([ -z "$team_cache" ] || "$program" --show-stats) in
          *'Local disk'*) record remote_storage_error ;;
        esac
        return
        ;;
    esac
  fi
  record "${team_cache:+remote_storage_}error"
  attempt "$@"
}

[ -x "$program" ] || exec "$@"
identify "$1"

share=$worktree
case $tool-$family in ccache-gcc | ccache-clang | sccache-clang) ;; *) share= ;; esac
# A shared precompiled header or module would tie this tree to another.
case $* in *cmake_pch* | *' -fmodules'*) share= ;; esac
# A nested build, such as LLVM's NATIVE, has a directory of its own.
[ . -ef "$build" ] || share=

# When a shell that came through a symlink makes CMake regenerate, CMake spells
# $real as $alias from then on.
alias=$PWD
cd -P . || exit
real=$PWD
while [ -n "$real" ] && [ "${alias##*/}" = "${real##*/}" ]; do
  alias=${alias%/*} real=${real%/*}
done

if [ -n "$share" ]; then
  compiler=$1
  shift
  for argument; do
    case $argument in
      /*) relative "$argument" && argument=$path ;;
      -I/* | -isystem/* | -iquote/* | -idirafter/* | -include/*)
        option=${argument%%/*}
        relative "${argument#"$option"}" && argument=$option$path
        ;;
    esac
    shift
    set -- "$@" "$argument"
  done
  set -- "$compiler" "$@" "-fmacro-prefix-map=$up=" -fmacro-prefix-map=hd-cache/=
  case $family in
    clang) set -- "$@" "-ffile-compilation-dir=.${build#"$worktree"}" ;;
    # GCC would otherwise follow $link, and name the real headers.
    gcc) set -- "$@" -fno-canonical-system-headers ;;
  esac
  if [ "$tool" = ccache ]; then
    set -- "$@" "-fdebug-prefix-map=$worktree=."
    export CCACHE_BASEDIR="$worktree"
  fi
elif [ "$family" = clang ]; then
  # Clang records its directory, which sccache's key and distcc leave out.
  set -- "$@" "-ffile-compilation-dir=$PWD"
fi

case $tool in
  ccache)
    unset CCACHE_NOHASHDIR
    export CCACHE_HASHDIR=1
    [ ! -x "$distributor" ] || export CCACHE_PREFIX="$distributor"
    [ ! -f "$log" ] || export CCACHE_STATSLOG="$log"
    attempt "$program" "$@"
    ;;
  sccache)
    # Its direct mode can serve one tree's code for another's header.
    export SCCACHE_DIRECT=false
    # sccache tells no client whether it hit, so the compiler logs its own runs.
    # GCC's option also keeps each tree's keys apart.
    if [ "$family" = gcc ]; then
      set -- "$@" "-time=$compiler_log"
    elif [ -f "$log" ]; then
      export CC_PRINT_OPTIONS=1 CC_PRINT_OPTIONS_FILE="$compiler_log"
    fi
    run_sccache "$@"
    ;;
  *) attempt "$program" "$@" ;;
esac

if [ -n "$output" ] && [ -n "$share" ]; then
  printf '%s\n' "$output" | absolute_diagnostics >&2
elif [ -n "$output" ]; then
  printf '%s\n' "$output" >&2
fi
[ "$status" -ne 137 ] || echo "compiler killed by signal 9" >&2
exit "$status"
