#include "classifier/effects/inside.h"

namespace gatesh::effects {

bool look_inside_code(Call& /*call*/, std::string_view /*language*/, const Value& /*code*/,
                      Words /*parameters*/) {
  return false;
}

bool look_inside_tasks(Call& /*call*/, std::string_view /*runner*/, Words /*tasks*/, Words /*rest*/) {
  return false;
}

void look_inside_statements(Call& call, std::string_view /*language*/, const Value& statements,
                            const Effect& database) {
  if (!statements.known) return;
  Effect effect = database;
  effect.harm = Harm::database;
  call.emit(std::move(effect));
}

}  // namespace gatesh::effects
