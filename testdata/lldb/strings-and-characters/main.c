#include <stdlib.h>
#include <string.h>
#include <stddef.h>
struct Label { char text[4]; const char *more; };
typedef char Name[6];
typedef const char *Text;
typedef unsigned char Byte;
int main(void) {
    char *heap = malloc(2000);
    memset(heap, 'x', 1999);
    heap[1999] = 0;
    char zeros[4] = {0};
    signed char signs[3] = {65, -1, 0};
    Name name = "Ada";
    Text text = "typed";
    Byte bytes[3] = {1, 2, 0}, *cursor = bytes;
    const char *odd = "\x80\xff\a\x1b'\"\\", *emoji = "é😀\u200b";
    char *list[] = {heap + 1995, name, 0};
    char **walk = list;
    struct Label labels[2] = {{"abcd", "e"}, {"f", 0}};
    char big[1500] = "start";
    wchar_t wide[3] = L"hi", letter = L'é';
    const wchar_t *widely = wide;
    char (*whole)[6] = &name;
    char matrix[2][2][3] = {{"a", "b"}, {"c", "d"}};
    return 0;
}
