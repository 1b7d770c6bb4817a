#include <stddef.h>
struct Point { int x, y; };
struct Shape { char name[6]; struct Point corners[2]; union { int sides; float radius; }; unsigned filled : 1, : 3, depth : 5; };
struct List { int count; short items[]; };
typedef int Row[];

int counter = 3, *counterAddress = &counter, table[] = {[4] = 40, 50, [1 ... 2] = 7}, *inTable = table + 4;
const char *words[] = {"zero", &"(one"[1], [3] = "three"};
char exact[3] = "abc", padded[6] = {"ab"}, grid[][3] = {"a", "bc"};
struct Shape square = {"sq", 1, 2, 3, 4, 4, 1, 17}, circle = {.radius = 1.5f, .depth = 3, .corners[1].y = 9, .name[1] = 'x'};
struct List list = {3, {5, 6, 7}};
struct Point *shared = &(struct Point){8, 9}, copied = (struct Point){.y = 2};
static const struct Point origin = {11, 12};
int *field = &square.corners[1].y, (*function)(const char *) = puts;
double mixed = 1 / 2 + 1.0 / 4, negative = -(float)0.1;
unsigned char wrapped = 257 + (3 > 2) + sizeof(short);
_Bool flag = 0.5, present = &counter;
long distance = &table[5] - &table[1];
void *self = &self;
Row three = {1, 2, 3}, one = {1};
union Word { char bytes[4]; int whole; } word = {.whole = 0x01020304}, first = {{9}};
int wide[] = L"aé";
enum { A = -1, B, C = 'c', D = C * 2 + !B, Big = 0x100000000 };

int next(void) { static int calls = 10; return calls++; }

int main(void) {
    EXPECT(*counterAddress == 3 && sizeof table == 6 * sizeof(int) && table[0] == 0 && table[2] == 7 && inTable[1] == 50);
    EXPECT(!strcmp(words[1], "one") && !words[2] && words[3][4] == 'e');
    EXPECT(exact[2] == 'c' && padded[5] == 0 && sizeof grid == 6 && grid[1][1] == 'c');
    EXPECT(square.corners[1].x == 3 && square.sides == 4 && square.filled && square.depth == 17 && *field == 4);
    EXPECT(circle.radius == 1.5 && circle.depth == 3 && circle.corners[1].y == 9 && circle.name[1] == 'x' && !circle.name[0]);
    EXPECT(list.items[2] == 7 && sizeof list == 4 && shared->y == 9 && copied.y == 2 && origin.x == 11);
    EXPECT(mixed == 0.25 && negative == -0.1f && wrapped == 4 && flag == 1 && present == 1 && distance == 4 && self == &self && function == puts);
    EXPECT(sizeof three == 12 && sizeof one == 4 && word.bytes[0] == 4 && first.whole == 9 && wide[1] == 0xe9 && sizeof wide == 12);
    EXPECT(B == 0 && D == 199 && sizeof Big == 8 && sizeof A == 4);
    EXPECT(next() == 10 && next() == 11);

    for (int round = 0; round < 2; round++) {
        int sparse[8] = {[6] = round + 1, [2] = 5};
        struct Shape local = {.corners = {[1] = {round, 2}}, 6};
        char text[8] = "hi";
        EXPECT(sparse[0] == 0 && sparse[6] == round + 1 && sparse[7] == 0 && local.sides == 6 && local.depth == 0 && text[7] == 0);
        sparse[0] = sparse[7] = local.depth = text[7] = 9;
    }
    struct Point p = {1, 2}, pair[2] = {p, {3}}, again[] = {[0] = {1, 2}, [0] = {.x = 5}, [1].y = 6, 7};
    EXPECT(pair[0].y == 2 && pair[1].x == 3 && pair[1].y == 0 && again[0].x == 5 && again[0].y == 0 && again[2].x == 7);
    p = (struct Point){p.y, p.x};
    EXPECT(p.x == 2 && p.y == 1);
    int scalar = {4}, empty[2] = {}, *literal = (int[]){1, 2, 3};
    literal[1] += scalar;
    EXPECT(literal[1] == 6 && !empty[1] && ((union Word)7).whole == 7);
    EXPECT(offsetof(struct Shape, corners[1].y) == 20 && offsetof(struct Shape, radius) == 24);
    DONE;
}
