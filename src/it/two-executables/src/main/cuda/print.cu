#include <cstdio>
#include <utility>

using std::pair;

__global__ void store(ITEM *out) { out->first = 1; }

int main() { std::printf("%s %zu\n", GREETING, sizeof(ITEM)); }
