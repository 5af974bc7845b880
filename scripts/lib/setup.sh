# Sourced by the scripts: finds each tool, and installs one that is missing after saying so.
# What comes from conda-forge goes into $tools, where the tests look too.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../.."
tools=${XDG_CACHE_HOME:-$HOME/.cache}/cuda-maven-plugin-tools

has() { command -v "$1" >/dev/null; }

fail() {
  echo "$*" >&2
  exit 1
}

# from_debian PACKAGE...: fails where there is no apt, no right to use it, or no such package.
from_debian() {
  local root=()
  has apt-get || return 1
  if [ "$(id -u)" != 0 ]; then
    has sudo || return 1
    root=(sudo)
  fi
  echo "Installing from Debian: $*"
  "${root[@]}" apt-get -qq update >/dev/null &&
    "${root[@]}" env DEBIAN_FRONTEND=noninteractive \
      apt-get -qq install --no-install-recommends "$@" >/dev/null
}

# from_conda FOLDER PACKAGE...: installs into $tools/FOLDER, unless an earlier run finished that.
from_conda() {
  local folder=$tools/$1 installer
  shift
  [ "$(cat "$folder/.complete" 2>/dev/null)" != "$*" ] || return 0
  installer=$(command -v micromamba || command -v mamba || command -v conda) ||
    fail "$* must be installed from conda-forge, which takes micromamba, mamba or conda on PATH."
  echo "Installing $* from conda-forge into $folder"
  rm -rf "$folder"
  "$installer" create --yes --quiet --prefix "$folder" --override-channels -c conda-forge "$@" >/dev/null
  echo "$*" >"$folder/.complete"
}

# need PROGRAM PACKAGE
need() {
  has "$1" || from_debian "$2" || fail "$1 is missing. Install it, and run this again."
}

# need_debian PACKAGE...
need_debian() {
  local missing=() package
  for package; do
    dpkg-query --status "$package" 2>/dev/null | grep -q 'ok installed' || missing+=("$package")
  done
  [ ${#missing[@]} = 0 ] || from_debian "${missing[@]}" || fail "Install Debian's ${missing[*]}."
}

need_clang() {
  has "clang++-$1" || [ -e "$tools/clang-$1/.complete" ] || from_debian "clang-$1" ||
    from_conda "clang-$1" "clangxx=$1"
  has "clang++-$1" || PATH=$PATH:$tools/clang-$1/bin
}

# need_cuda_12 [FURTHER PACKAGE...]
need_cuda_12() {
  from_conda cuda-12 cuda-version=12.9 cuda-nvcc-tools cuda-nvcc-impl cuda-cudart-dev \
    cuda-cudart-static cuda-driver-dev "$@"
}

need_java() {
  [ "$(javac -version 2>&1 | grep -Eom1 '[0-9]+' | head -n 1)" -ge 25 ] 2>/dev/null || {
    from_conda openjdk openjdk=25
    export JAVA_HOME=$tools/openjdk/lib/jvm
    PATH=$JAVA_HOME/bin:$PATH
  }
  mvn --version 2>/dev/null | grep -Eq 'Apache Maven (3\.[1-9][0-9]|[4-9])' || {
    local version=3.10.3
    local archive=$tools/maven/apache-maven-$version-bin.tar.gz
    if [ ! -x "$tools/maven/apache-maven-$version/bin/mvn" ]; then
      need mvn maven
      echo "Installing Maven $version into $tools/maven"
      mvn --batch-mode --quiet --non-recursive dependency:copy "-DoutputDirectory=$tools/maven" \
        "-Dartifact=org.apache.maven:apache-maven:$version:tar.gz:bin"
      tar -xzf "$archive" -C "$tools/maven"
    fi
    PATH=$tools/maven/apache-maven-$version/bin:$PATH
  }
}

# For other hosts, LTO, HIP and OpenMP.
need_offloading_tools() {
  need_debian clang-19 clang-tools-19 clang-tools-22 lld-19 libamdhip64-dev libomp-19-dev \
    g++-aarch64-linux-gnu g++-powerpc64le-linux-gnu qemu-user
  from_conda rocm rocm-device-libs=6.4
}

# All that a build with the plugin takes.
need_build_tools() {
  need_java
  need g++ g++
  has clang++-23 || need_clang 22
  if [ -z "${CUDA_PATH:-}${CUDA_HOME:-}" ] && ! has nvcc && [ ! -d /usr/local/cuda ]; then
    [ -e "$tools/cuda-12/.complete" ] || need_cuda_12
    export CUDA_PATH=$tools/cuda-12
  fi
}

install_plugin() {
  echo "Building the plugin into the local Maven repository"
  mvn --batch-mode --quiet install -Dmaven.test.skip -Dinvoker.skip
}

plugin_version() {
  sed -n 's|^  <version>\(.*\)</version>|\1|p' pom.xml
}
