// The benchmark's baseline: LIEF's parse of a whole file.

#include <LIEF/MachO/FatBinary.hpp>
#include <LIEF/MachO/Parser.hpp>

int main(int argc, char** argv) { return argc == 2 && LIEF::MachO::Parser::parse(argv[1]) ? 0 : 1; }
