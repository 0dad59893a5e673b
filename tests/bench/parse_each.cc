// For parser_agreement.py: parses each NUL-ended command on standard input, and prints a line for it with the
// nanoseconds taken, a tab, and the error if there was one.
#include <chrono>
#include <iostream>
#include <string>

#include "classifier/shell/parser.h"

int main() {
  for (std::string command; std::getline(std::cin, command, '\0');) {
    const auto start = std::chrono::steady_clock::now();
    const auto error = gatesh::shell::parse(command).error;
    const std::chrono::nanoseconds taken = std::chrono::steady_clock::now() - start;
    std::cout << taken.count() << '\t' << (error ? error->text() : "") << '\n';
  }
}
