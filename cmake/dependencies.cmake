find_package(CLI11 REQUIRED)
find_package(fmt 10 REQUIRED)
find_package(LIEF 0.17 REQUIRED)
find_package(libdwarf REQUIRED)
find_package(libzip REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)
find_package(pugixml REQUIRED)
find_package(spdlog REQUIRED)
find_package(yaml-cpp REQUIRED)

# Capstone installs no CMake package.
find_package(PkgConfig REQUIRED)
pkg_check_modules(capstone REQUIRED IMPORTED_TARGET capstone>=5)
