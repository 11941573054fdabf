# shellcheck shell=bash
# Shared by the scripts: installs packages into a private prefix and builds there.
# Keep to bash 3.2 and BSD tools, which is what macOS has.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd -P)
build=$root/build
# shellcheck source=scripts/lib/cache.sh
. "$root/scripts/lib/cache.sh"

die() {
  echo "premain: $*" >&2
  exit 2
}

# conda-forge's compilers do not run from a path that has a space.
prefix=$build/env
[[ $prefix != *' '* ]] || prefix=$PREMAIN_CACHE/env
prefix=${PREMAIN_ENV:-$prefix}
[[ $prefix != *' '* ]] ||
  die "the compiler cannot run from '$prefix'; set PREMAIN_ENV to a folder with no space in its path"

package_manager() {
  command -v micromamba || command -v mamba || command -v conda ||
    die "set-up needs micromamba, mamba or conda on PATH; get one with 'brew install micromamba' or from https://mamba.readthedocs.io"
}

# Installs the named groups of scripts/packages.txt, once, and puts them on PATH.
need() {
  local wanted manager verb=create stamp=$prefix/premain-packages.txt
  wanted=$(awk -v groups=" $* " 'NF == 2 && index(groups, " " $1 " ") { print $2 }' \
    "$root/scripts/packages.txt")
  # On a Mac cxx-compiler is clang too, pinned to a version of conda-forge's choosing, and a prefix
  # holds only one. So the tests' own builds the program there.
  if [ "$(uname -s)" = Darwin ] && [[ $wanted == *cxx-compiler=* ]]; then
    wanted=$(grep -v '^cxx-compiler=' <<<"$wanted" && awk '$2 ~ /^clangxx=/ { print $2 }' "$root/scripts/packages.txt")
    export CC=$prefix/bin/clang CXX=$prefix/bin/clang++
  fi
  if [ ! -f "$stamp" ] || grep -qvxFf "$stamp" <<<"$wanted"; then
    manager=$(package_manager) || exit
    [ -d "$prefix/conda-meta" ] && verb=install
    echo "premain: installing packages ($*) into $prefix" >&2
    # shellcheck disable=SC2086 # one package a word
    "$manager" "$verb" --yes --quiet --prefix "$prefix" --override-channels \
      --channel conda-forge $wanted >&2 || die "$manager could not install the packages"
    echo "$wanted" >>"$stamp"
  fi
  export PATH=$prefix/bin:$PATH
  export PKG_CONFIG_PATH=$prefix/lib/pkgconfig
}

# configure FOLDER [CMAKE ARGUMENTS...]
configure() {
  local folder=$1
  shift
  cmake -S "$root" -B "$folder" -G Ninja --log-level=WARNING -DCMAKE_PREFIX_PATH="$prefix" "$@" >&2
}

# configure_tests FOLDER [CMAKE ARGUMENTS...]
configure_tests() {
  configure "$@" -DPREMAIN_BUILD_TESTS=ON -DCMAKE_COMPILE_WARNING_AS_ERROR=ON -DPREMAIN_CACHE="$PREMAIN_CACHE"
}

# Makes the folder of the caches, or takes one in the checkout if that cannot be written.
open_cache() {
  if ! mkdir -p "$PREMAIN_CACHE" 2>/dev/null || [ ! -w "$PREMAIN_CACHE" ]; then PREMAIN_CACHE=$build/cache; fi
}

# compile FOLDER [TARGET]
compile() {
  cmake --build "$1" --parallel "$(cores)" --target "${2:-all}" |
    { grep --line-buffered -v '^ninja: no work to do' >&2 || true; }
}

cores() {
  getconf _NPROCESSORS_ONLN
}

build_premain() {
  [ -f "$build/build.ninja" ] || configure "$build"
  compile "$build" premain_cli || die "the build failed"
}
