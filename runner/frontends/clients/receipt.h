// What `gatesh install` changed in a client's settings, and what was there before.
#pragma once

#include <string>
#include <vector>

#include "runner/frontends/clients/client.h"

namespace gatesh::clients {

using Receipt = std::vector<FileEdits>;

[[nodiscard]] std::string receipt_file(const Client& client, const Installation& installation);

// A missing one is empty.
Result<Receipt> read_receipt(const std::string& file);
Status write_receipt(const std::string& file, const Receipt& receipt);

}  // namespace gatesh::clients
