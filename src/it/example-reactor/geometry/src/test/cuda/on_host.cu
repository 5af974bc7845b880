#include <geometry/length.cuh>

int main() { return length(3, 4) != 5; }
