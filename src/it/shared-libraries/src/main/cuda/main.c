#include <stdio.h>

const void *stubOfOne(void);
const void *stubOfTwo(void);

int main(void) { puts(stubOfOne() != stubOfTwo() ? "apart" : "mixed up"); }
