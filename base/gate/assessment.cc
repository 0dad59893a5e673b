#include "base/gate/assessment.h"

#include "base/paths.h"

namespace gatesh {

std::string call_key(std::string_view folder, const Strings& words) {
  std::string key = concat(folder, '\0', words.empty() ? "" : file_name(words.front()));
  for (size_t i = 1; i < words.size(); ++i) key += concat('\0', words[i]);
  return key;
}

}  // namespace gatesh
