# For building where Debian's packages are not at hand. See docs/install.md.
name: lowerscope
channels:
  - conda-forge
  - nodefaults
dependencies:
  - cxx-compiler
  - cmake >=3.25
  - ninja
  - pkg-config
  - mlir >=21,<23
  - llvmdev >=21,<23
  - qt6-main >=6.4
  - libgl-devel
  - graphviz
  - cli11
  - nlohmann_json
  - libsqlite
  - libxml2-devel
  - xxhash
  - zlib
  - zstd
