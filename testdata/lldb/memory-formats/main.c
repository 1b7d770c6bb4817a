int numbers[16] = {1, 2, 3, 4, -5};
char text[64] = "hello\0wor\tld";
double reals[2] = {1.5, -2};
struct Pair { short a; float f; } pairs[2] = {{1, 2.5f}, {3, 4}};
int *pointer = numbers;
int main(void) {
    return numbers[0];
}
