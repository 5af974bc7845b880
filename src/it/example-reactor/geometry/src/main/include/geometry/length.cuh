#pragma once

__host__ __device__ float length(float x, float y);
