// Both libraries instantiate this, and each must keep to its own copy.
template <class T> __global__ void fill(T *out) { *out = 1; }

extern "C" const void *STUB() { return reinterpret_cast<const void *>(fill<int>); }
