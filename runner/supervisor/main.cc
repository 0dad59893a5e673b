// gatesh-supervisor. gatesh starts it: see protocol.h.
#include "base/exit_status.h"
#include "runner/supervisor/supervisor.h"

int main() { return gatesh::exit_status(gatesh::guarded(gatesh::supervise)); }
