int before = one;
#line 100 "grammar.y"
int twice = 1;
#line 7
int twice = 2;
int main(void) { return two; }
