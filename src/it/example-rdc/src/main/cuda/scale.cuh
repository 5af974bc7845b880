#pragma once

__device__ int scale(int value);
void setFactor(int value);
