#include "present/plan.hpp"

#include <cmath>

#include "core/text.hpp"

namespace gegen::present {

void add_plan(const std::vector<Integration>& plan, Result& result) {
  Table table{.title = "How the integrals were computed",
              .columns = {"integral", "routes", "passes", "bits", "work in ms", "converged"}};
  Node list = Node::List();
  for (const auto& [what, routes, passes, bits, work, converged] : plan) {
    const auto milliseconds = std::llround(std::ceil(1000 * work));
    table.rows.push_back({what, join(routes, ", "), passes, bits, milliseconds, converged});
    list.push(Node()
                  .set("integral", what)
                  .set("routes", Node::List(routes.begin(), routes.end()))
                  .set("passes", passes)
                  .set("bits", bits)
                  .set("work_ms", milliseconds)
                  .set("converged", converged));
  }
  result.data.set("plan", list);
  result.blocks.push_back(plan.empty() ? Block(Paragraph{"The engine computed no integral."})
                                       : Block(table));
}

}  // namespace gegen::present
