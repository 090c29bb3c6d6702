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
remote=       # set when sccache sends compiles to other machines
#settings

# A cache makes its key first, and compiles afterwards. If a source is edited in
# between, it stores the new code under the old key, for every worktree to find.
# So the cache compiles through this second use of the script, which fails if a
# source is newer than the file $HD_STARTED, and removes that file to say so.
if [ -n "$HD_STARTED" ]; then
  started=$HD_STARTED depfile=$HD_DEPFILE setting=prefix_command
  export CCACHE_PREFIX="$HD_PREFIX" CCACHE_PREFIX_CPP="$HD_PREFIX_CPP"
  [ -n "$HD_PREFIX" ] || unset CCACHE_PREFIX
  [ -n "$HD_PREFIX_CPP" ] || unset CCACHE_PREFIX_CPP
  unset HD_STARTED
  # After preprocessing, ccache itself looks out for headers that are too new.
  case " $* " in *' -E '*) depfile=/dev/null setting=prefix_command_cpp ;; esac
  # shellcheck disable=SC2046 # ccache splits it at spaces too
  [ "$tool" != ccache ] || set -- $("$program" --get-config $setting) "$@"
  "$@" || exit
  # shellcheck disable=SC2016 # the inner shell expands these
  edited=$(
    exec 2>&1
    find -L "$HD_SOURCE" -prune -cnewer "$started"
    [ ! -f "$depfile" ] ||
      sed -e '1s/^.*: //' -e '/:$/d' -e 's/\\$//' -e 's/\$\$/$/g' -e "s/[\"']/\\\\&/g" "$depfile" |
      xargs sh -c 'find -L "$@" -prune -cnewer "$0"' "$started"
  )
  [ -n "$edited" ] || exit 0
  rm -f "$started"
  exit 1
fi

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

# Sets $stand_in to what sccache, which has no prefix command, is to take for the
# compiler $1. Its text goes into the key, so it has a checksum of the compiler.
make_stand_in() {
  # shellcheck disable=SC2012 # stat differs between systems
  stand_in=$build/hd-cache/compilers/$(LC_ALL=C ls -lLi "$1" | cksum | tr ' ' -)/${1##*/}
  [ ! -x "$stand_in" ] || return 0
  # shellcheck disable=SC2016 # the stand-in expands these
  mkdir -p "${stand_in%/*}" &&
    printf '#!/bin/sh\n# %s\nexec "$HD_LAUNCHER" "$HD_COMPILER" "$@"\n' "$(cksum <"$1")" >"$stand_in.$$" &&
    chmod +x "$stand_in.$$" && mv -f "$stand_in.$$" "$stand_in"
}

[ -x "$program" ] || exec "$@"
identify "$1"

previous='' source='' object='' depfile=''
for argument; do
  case $previous in -c) source=$argument ;; -o) object=$argument ;; -MF) depfile=$argument ;; esac
  previous=$argument
done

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

started=
if [ -f "$source" ] && [ -n "$depfile" ] && [ -z "$remote" ]; then
  case $tool-$family in ccache-* | sccache-?*) started=$depfile.started ;; esac
fi
if [ -n "$started" ]; then
  echo >"$started" || exit
  export HD_STARTED="$started" HD_SOURCE="$source" HD_DEPFILE="$depfile"
fi

case $tool in
  ccache)
    unset CCACHE_NOHASHDIR
    export CCACHE_HASHDIR=1
    [ ! -x "$distributor" ] || export CCACHE_PREFIX="$distributor"
    if [ -n "$started" ]; then
      self=$0 cpp=$0
      # ccache would split the path at the space.
      case $self in *' '*) exec 8<"$0" 9<"$0" && self='/bin/sh /dev/fd/9' cpp='/bin/sh /dev/fd/8' ;; esac
      export HD_PREFIX="$CCACHE_PREFIX" HD_PREFIX_CPP="$CCACHE_PREFIX_CPP"
      export CCACHE_PREFIX="$self" CCACHE_PREFIX_CPP="$cpp"
    fi
    # hd leaves this when a new header hides one that ccache remembers.
    [ ! -e "$object.recache" ] || export CCACHE_RECACHE=1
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
    if [ -n "$started" ]; then
      make_stand_in "$1" || exit
      export HD_LAUNCHER="$0" HD_COMPILER="$1"
      shift
      run_sccache "$stand_in" "$@"
      set -- "$HD_COMPILER" "$@"
    else
      run_sccache "$@"
    fi
    ;;
  *) attempt "$program" "$@" ;;
esac

if [ -n "$started" ] && [ ! -e "$started" ]; then
  # The compiler may itself be a link to ccache.
  unset HD_STARTED CCACHE_PREFIX CCACHE_PREFIX_CPP
  export CCACHE_DISABLE=1
  attempt "$@"
elif [ -n "$started" ] && [ "$status" -eq 0 ]; then
  rm -f "$started" "$object.recache"
fi

if [ -n "$output" ] && [ -n "$share" ]; then
  printf '%s\n' "$output" | absolute_diagnostics >&2
elif [ -n "$output" ]; then
  printf '%s\n' "$output" >&2
fi
[ "$status" -ne 137 ] || echo "compiler killed by signal 9" >&2
exit "$status"
