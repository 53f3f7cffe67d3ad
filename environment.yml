# All that scripts/run and scripts/test need, without root. See docs/install.md.
name: gegen
channels:
  - conda-forge
  - nodefaults
dependencies:
  # To build
  - cxx-compiler
  - binutils
  - cmake >=3.25
  - ninja
  - ccache
  - libflint >=3
  - gmp
  - mpfr
  - libboost-headers >=1.81
  - openblas
  - libhwy
  - cli11
  - nlohmann_json
  - tomlplusplus
  - fmt
  # To plot
  - gnuplot
  # For the Python package and the tests
  - catch2
  - python >=3.11
  - pip
  - pybind11
  - numpy
  - pandas
  - matplotlib-base
  - sympy
  - mpmath
  - scipy
  - distributed
  - bokeh >=3.9
  - mypy
  - ruff
  - pytest
  - psutil
  - playwright-python
  - nbclient
  - ipykernel
