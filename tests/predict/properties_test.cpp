// What must hold for any dependency graph, stated without repeating the walk.

#include <rapidcheck.h>

#include <algorithm>

#include "support/reports.hpp"
#include "support/sketch.hpp"

namespace premain::test {
namespace {

struct Edge {
  int from = 0;
  int to = 0;
  LinkKind kind;
};

struct Graph {
  int size = 0;
  std::vector<Edge> edges;
};

int below(int limit) { return *rc::gen::resize(100, rc::gen::inRange(0, limit)); }
std::string image(int number) { return number == 0 ? "App" : "L" + std::to_string(number); }

Graph random_graph(bool with_upward, bool with_delayed) {
  Graph graph{.size = 2 + below(10)};
  for (int i = below(3 * graph.size); i >= 0; --i) {
    graph.edges.push_back(
        {below(graph.size),
         1 + below(graph.size - 1),
         {.upward = with_upward && below(4) == 0, .delayed = with_delayed && below(4) == 0}});
  }
  return graph;
}

Sketch sketch_of(const Graph& graph) {
  Strings images;
  for (int i = 0; i < graph.size; ++i) images.push_back(image(i));
  Sketch sketch(images);
  for (const Edge& edge : graph.edges) sketch.link(image(edge.from), {image(edge.to)}, edge.kind);
  return sketch;
}

// The fewest upward links on a path from `start` to each image that avoids delay-init links.
constexpr int unreachable = 1000;
std::vector<int> upward_distance(const Graph& graph, int start) {
  std::vector<int> distance(static_cast<std::size_t>(graph.size), unreachable);
  const auto at = [&](int number) -> int& { return distance[static_cast<std::size_t>(number)]; };
  at(start) = 0;
  for (int round = 0; round < graph.size; ++round) {
    for (const Edge& edge : graph.edges) {
      if (!edge.kind.delayed)
        at(edge.to) = std::min(at(edge.to), at(edge.from) + (edge.kind.upward ? 1 : 0));
    }
  }
  return distance;
}

int distance_between(const Graph& graph, int from, int to) {
  return upward_distance(graph, from)[static_cast<std::size_t>(to)];
}

std::ptrdiff_t place(const Strings& order, const std::string& name) {
  return std::ranges::find(order, name) - order.begin();
}

template <class Property>
void expect_always(const Property& property) {
  const auto result =
      rc::detail::checkTestable(property, rc::detail::TestMetadata(),
                                rc::detail::TestParams{.seed = 1378, .maxSuccess = 400});
  std::ostringstream message;
  rc::detail::printResultMessage(result, message);
  EXPECT_TRUE(result.template is<rc::detail::SuccessResult>()) << message.str();
}

TEST(OrderProperties, AnImageRunsOnceIfWithinTwoUpwardLinksAndNearerOnesRunFirst) {
  expect_always([] {
    const Graph graph = random_graph(true, false);
    const Strings order = sketch_of(graph).image_order();
    for (int i = 0; i < graph.size; ++i) {
      const int distance = distance_between(graph, 0, i);
      RC_ASSERT(std::ranges::count(order, image(i)) == (distance <= 2 ? 1 : 0));
      for (int k = 0; k < graph.size; ++k) {
        if (distance <= 2 && distance < distance_between(graph, 0, k)) {
          RC_ASSERT(place(order, image(i)) < place(order, image(k)));
        }
      }
    }
  });
}

TEST(OrderProperties, ADependencyRunsFirstUnlessItIsInACycleWithItsClient) {
  expect_always([] {
    const Graph graph = random_graph(true, false);
    const Strings order = sketch_of(graph).image_order();
    for (const Edge& edge : graph.edges) {
      if (edge.kind.upward || distance_between(graph, 0, edge.from) > 2) continue;
      if (distance_between(graph, edge.to, edge.from) == 0) continue;
      RC_ASSERT(place(order, image(edge.to)) < place(order, image(edge.from)));
    }
  });
}

TEST(OrderProperties, DelayingLinksOnlyRemovesImagesFromTheOrder) {
  expect_always([] {
    const Graph graph = random_graph(false, true);
    Graph eager = graph;
    for (Edge& edge : eager.edges) edge.kind.delayed = false;
    Strings expected = sketch_of(eager).image_order();
    for (int i = 0; i < graph.size; ++i) {
      if (distance_between(graph, 0, i) == unreachable) std::erase(expected, image(i));
    }
    RC_ASSERT(sketch_of(graph).image_order() == expected);
  });
}

TEST(OrderProperties, EveryClassLoadsOnceAfterItsSuperclassAndBeforeItsImagesConstructor) {
  expect_always([] {
    Graph graph = random_graph(true, false);
    for (int i = 1; i < graph.size; ++i) graph.edges.push_back({0, i});
    Sketch sketch = sketch_of(graph);
    std::vector<std::array<std::string, 3>> classes;  // name, superclass, image
    for (int i = 20; i > 0; --i) {
      classes.push_back(
          {"C" + std::to_string(i), "C" + std::to_string(below(i)), image(below(graph.size))});
      sketch.add_class(classes.back()[2], classes.back()[0], classes.back()[1]);
    }
    for (int i = 0; i < graph.size; ++i) sketch.add_initializer(image(i), image(i));
    const Strings order = sketch.event_order();
    for (const auto& [name, superclass, home] : classes) {
      RC_ASSERT(std::ranges::count(order, name) == 1);
      RC_ASSERT(superclass == "C0" || place(order, superclass) < place(order, name));
      RC_ASSERT(place(order, name) < place(order, home));
    }
  });
}

}  // namespace
}  // namespace premain::test
