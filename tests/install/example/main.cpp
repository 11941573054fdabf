#include <iostream>
#include <premain/premain.hpp>

int main(int argc, char** argv) {
  const premain::Launch launch = premain::analyze(argc > 1 ? argv[1] : "MyApp.app").launches.at(0);
  for (const premain::Event& event : launch.events)
    std::cout << event.position.value_or(0) << ' ' << event.name.value_or("?") << " ("
              << event.owner.name << ")\n";
  return launch.complete ? 0 : 3;
}
