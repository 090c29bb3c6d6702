namespace hlsl {
typedef unsigned int uint;
typedef vector<uint, 3> uint3;
} // namespace hlsl
