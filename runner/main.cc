#include "runner/exit_status.h"

int main() { return gatesh::fail({.cause = "no command can be judged yet"}); }
