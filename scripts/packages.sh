# Sourced by the other scripts. Installs Debian packages that are missing, and builds targets.

build_packages=(g++ cmake ninja-build ccache python3 libflint-dev libboost1.81-dev libmpfr-dev
  libopenblas-serial-dev libhwy-dev libcli11-dev
  nlohmann-json3-dev libtomlplusplus-dev libcsv-dev libfmt-dev)
test_packages=(catch2 librandom123-dev gnuplot-nox python3-dev python3-venv texlive-latex-base
  texlive-latex-recommended locales)
lint_packages=(clang-format git)
browser_packages=(chromium)

# FLINT 3 includes Arb and Calcium, and systems that have it have a newer Boost.
if grep -qs '^VERSION_CODENAME=bookworm' /etc/os-release; then
  build_packages+=(libflint-arb-dev libcalcium-dev libantic-dev)
  lint_packages+=(clang-tidy-22)
else
  build_packages=("${build_packages[@]/libboost1.81-dev/libboost-dev}")
  lint_packages+=(clang-tidy)
fi

need() {
  if ! command -v apt-get >/dev/null; then
    [[ -e build/build.ninja ]] || echo "gegen needs these (by their Debian names): $*" >&2
    return
  fi
  local missing=() package as_root=()
  for package in "$@"; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] ||
      missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  echo "Installing with apt: ${missing[*]}" >&2
  ((EUID == 0)) || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq >&2
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}

# Enters the virtual environment build/venv, which has the packages of requirements-dev.txt.
use_python_tools() {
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

# [BUILD=FOLDER] build TARGET... [-- CMAKE OPTIONS]
build() {
  local targets=() folder=${BUILD:-build}
  while (($#)) && [[ $1 != -- ]]; do targets+=("$1") && shift; done
  (($#)) && shift
  if [[ ! -e $folder/build.ninja ]] || (($#)); then
    cmake -B "$folder" -G Ninja -DCMAKE_BUILD_TYPE=Release "$@" >&2
  fi
  cmake --build "$folder" --parallel "$(getconf _NPROCESSORS_ONLN)" --target "${targets[@]}" >&2
}

# Builds the program while pip installs, and then the tests and the Python package.
build_tests() {
  use_python_tools &
  local pip=$! options=(-DGEGEN_TESTS=ON ${CI:+-DGEGEN_WARNINGS_AS_ERRORS=ON})
  cmp -s requirements-dev.txt build/venv/installed.txt ||
    build gegen -- "${options[@]}" -DGEGEN_PYTHON=OFF -UPython_EXECUTABLE
  wait $pip
  use_python_tools
  build gegen gegen_tests gegen_python -- "${options[@]}" -DGEGEN_PYTHON=ON \
    -DPython_EXECUTABLE="$(command -v python)"
}

run_tests() {
  ctest --test-dir build --output-on-failure --parallel "$(getconf _NPROCESSORS_ONLN)" "$@"
}

# Builds targets in build/sanitized, with Clang's address and undefined-behaviour sanitizers.
build_sanitized() {
  need "${build_packages[@]}" catch2 librandom123-dev clang libclang-rt-dev
  BUILD=build/sanitized build "$@" -- -DCMAKE_CXX_COMPILER=clang++ -DGEGEN_SANITIZE=ON \
    -DCMAKE_BUILD_TYPE=Sanitized -DCMAKE_CXX_FLAGS="-O1 -gline-tables-only"
}
