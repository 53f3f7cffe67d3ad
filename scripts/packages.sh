# Sourced by the other scripts. Installs Debian packages that are missing, and builds targets.

# Each entry is a dependency as Debian writes them. FLINT 3 includes Arb, Calcium and Antic.
build_packages=(g++ cmake ninja-build ccache python3 libflint-dev libmpfr-dev libopenblas-serial-dev
  "libflint-dev (>= 3) | "{libflint-arb-dev,libcalcium-dev,libantic-dev}
  "libboost-dev (>= 1.81) | libboost1.81-dev"
  libhwy-dev libcli11-dev nlohmann-json3-dev libtomlplusplus-dev libfmt-dev)
test_packages=(catch2 gnuplot-nox python3-dev python3-venv texlive-latex-base
  texlive-latex-recommended locales libopenblas0-pthread)
browser_packages=(chromium)
# Here and for the sanitizers, Debian 12's Clang 14 will not do: it cannot compile the library's ranges.
lint_packages=(clang-format git "clang-tidy-22 | clang-tidy (>= 1:16)")

cores=${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc 2>/dev/null || getconf _NPROCESSORS_ONLN)}

# Whether the environment of environment.yml is active. It has all that is needed.
in_conda() { [[ -n ${CONDA_PREFIX:-} && -e $CONDA_PREFIX/include/flint/flint.h ]]; }

is_installed() {
  local choices choice name relation least state version
  IFS='|' read -ra choices <<<"$1"
  for choice in "${choices[@]}"; do
    read -r name relation least <<<"${choice//[()]/}"
    read -r state version < <(dpkg-query -W -f '${db:Status-Status} ${Version}\n' "$name" 2>/dev/null) || true
    [[ $state == installed ]] && dpkg --compare-versions "$version" "${relation:->=}" "${least:-0}" && return
  done
  return 1
}

need() {
  in_conda && return
  local without_root="Without root, use the conda environment of environment.yml: see docs/install.md."
  if ! command -v apt-get >/dev/null; then
    [[ -e build/build.ninja ]] || printf '%s\n' "gegen needs these, by their Debian names:" "${@/#/  }" "$without_root" >&2
    return
  fi
  local missing=() package as_root=()
  for package in "$@"; do is_installed "$package" || missing+=("$package"); done
  ((${#missing[@]})) || return 0
  printf '%s\n' "Installing with apt:" "${missing[@]/#/  }" >&2
  ((EUID == 0)) || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq >&2 &&
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
      apt-get satisfy -y -qq --no-install-recommends "${missing[@]}" >&2 ||
    { echo "The packages were not installed. $without_root" >&2 && return 1; }
}

# Enters the virtual environment build/venv, which has the packages of requirements-dev.txt.
use_python_tools() {
  in_conda && return
  mkdir -p build
  (
    flock 9 # The linters and the build may ask at the same time.
    [[ -e build/venv/bin/activate ]] || python3 -m venv build/venv
    if ! cmp -s requirements-dev.txt build/venv/installed.txt; then
      echo "Installing with pip into build/venv: requirements-dev.txt" >&2
      build/venv/bin/pip install --quiet --no-compile --disable-pip-version-check \
        -r requirements-dev.txt >&2
      cp requirements-dev.txt build/venv/installed.txt
    fi
  ) 9>build/venv.lock
  source build/venv/bin/activate
}

# Whether this build folder is set up for the libraries now in use: conda's, or the system's.
is_configured() {
  local wanted=
  in_conda && wanted=$CONDA_PREFIX
  [[ -e $1/build.ninja && $(sed -n 's/^GEGEN_CONDA_PREFIX:INTERNAL=//p' "$1/CMakeCache.txt") == "$wanted" ]]
}

# [BUILD=FOLDER] build TARGET... [-- CMAKE OPTIONS]
build() {
  local targets=() folder=${BUILD:-build}
  while (($#)) && [[ $1 != -- ]]; do targets+=("$1") && shift; done
  (($#)) && shift
  is_configured "$folder" || set -- --fresh "$@"
  if (($#)); then
    cmake -B "$folder" -G Ninja -DCMAKE_BUILD_TYPE=Release "$@" >&2
  fi
  cmake --build "$folder" --parallel "$cores" --target "${targets[@]}" >&2
}

# Builds the program while pip installs, and then the tests and the Python package.
build_tests() {
  use_python_tools &
  local pip=$! options=(-DGEGEN_TESTS=ON ${CI:+-DGEGEN_WARNINGS_AS_ERRORS=ON})
  in_conda || cmp -s requirements-dev.txt build/venv/installed.txt ||
    build gegen -- "${options[@]}" -DGEGEN_PYTHON=OFF -UPython_EXECUTABLE
  wait $pip
  use_python_tools
  build gegen gegen_tests gegen_python -- "${options[@]}" -DGEGEN_PYTHON=ON \
    -DPython_EXECUTABLE="$(command -v python)"
}

run_tests() {
  ctest --test-dir build --output-on-failure --parallel "$cores" "$@"
}

# Builds targets in build/sanitized, with Clang's address and undefined-behaviour sanitizers.
build_sanitized() {
  need "${build_packages[@]}" catch2 "clang-22 | clang (>= 1:16)" \
    "libclang-rt-22-dev | libclang-rt-dev (>= 1:16)"
  BUILD=build/sanitized build "$@" -- -DGEGEN_SANITIZE=ON \
    -DCMAKE_CXX_COMPILER="$(command -v clang++-22 || command -v clang++)" \
    -DCMAKE_BUILD_TYPE=Sanitized -DCMAKE_CXX_FLAGS="-O1 -gline-tables-only"
}
