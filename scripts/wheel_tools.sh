# Sourced by scripts/wheel and by cibuildwheel: the compiler and the libraries of a portable wheel.

# create FOLDER PACKAGE...
create() {
  local conda
  conda=$(type -P micromamba mamba conda "${MAMBA_EXE:-}" "${CONDA_EXE:-}" | head -n 1) || true
  [[ -n $conda ]] || { echo "A wheel needs micromamba, mamba or conda: see docs/install.md." >&2 && return 1; }
  "$conda" create --yes --quiet --override-channels --channel conda-forge --prefix "$@" >&2
}

# What environment.yml builds with, against the C library of 2018, in this folder.
make_toolchain() {
  local packages platform=linux-$(uname -m | sed s/x86_//)
  [[ -e $1/complete ]] && return
  rm -rf "$1"
  mapfile -t packages < <(sed -n '/# To build/,/# To plot/s/^  - //p' environment.yml)
  create "$1" "${packages[@]}" "sysroot_$platform=2.28" python pybind11 auditwheel patchelf wheel
  # Highway wants a newer libgcc than such systems have. Under another name, auditwheel bundles it.
  "$1/bin/patchelf" --set-soname libgcc_s-own.so.1 --output "$1"/lib/libgcc_s{-own,}.so.1
  local highway=$(realpath "$1/lib/libhwy.so")
  "$1/bin/patchelf" --replace-needed libgcc_s{,-own}.so.1 --output "$highway.own" "$highway"
  mv "$highway.own" "$highway"
  touch "$1/complete"
}

# in_toolchain FOLDER COMMAND... The same settings are in pyproject.toml, for cibuildwheel.
# The wheel has its own C++ runtime, so it must pass no C++ object to a shared library, such as fmt.
in_toolchain() {
  env CONDA_PREFIX="$1" PATH="$1/bin:$PATH" CXX="$1/bin/c++" CXXFLAGS=-DFMT_HEADER_ONLY \
    LDFLAGS="-static-libstdc++ -Wl,--as-needed" "${@:2}"
}
