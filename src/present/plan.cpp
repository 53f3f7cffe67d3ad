#include "present/plan.hpp"

#include <cmath>

#include "core/text.hpp"

namespace gegen::present {

Table plan_table() {
  return {.title = "How the integrals were computed",
          .columns = {"integral", "routes", "passes", "bits", "work in ms", "converged"}};
}

std::vector<Node> plan_cells(const Node& integral) {
  std::vector<std::string> routes;
  for (const Node& route : std::get<Node::List>(integral.at("routes").content()))
    routes.push_back(std::get<std::string>(route.content()));
  return {integral.at("integral"), join(routes, ", "),     integral.at("passes"),
          integral.at("bits"),     integral.at("work_ms"), integral.at("converged")};
}

Block plan_block(Table table) {
  if (table.rows.empty()) return Paragraph{"The engine computed no integral."};
  return table;
}

void add_plan(const std::vector<Integration>& plan, Result& result) {
  Table table = plan_table();
  Node list = Node::List();
  for (const auto& [what, routes, passes, bits, work, converged] : plan) {
    Node integral;
    integral.set("integral", what)
        .set("routes", Node::List(routes.begin(), routes.end()))
        .set("passes", passes)
        .set("bits", bits)
        .set("work_ms", std::llround(std::ceil(1000 * work)))
        .set("converged", converged);
    table.rows.push_back(plan_cells(integral));
    list.push(std::move(integral));
  }
  result.data.set("plan", list);
  result.blocks.push_back(plan_block(std::move(table)));
}

}  // namespace gegen::present
