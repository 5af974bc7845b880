/* Not valid as C++. */
int fourth(int class) { return class; }
