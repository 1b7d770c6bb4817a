struct Counted { int n = 1; };
struct Outer { Counted inner[2]; };
union Isa { Isa() {} Isa(long value) : bits(value + 1) {} long bits; };
Outer global; // @global
int main() {
    Counted braced = {}; // @braced
    long bits = Isa(1).bits; // @cast
    missing = 1; // @missing
    return 0 // @semicolon
}
