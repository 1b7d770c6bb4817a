struct Spot { int x, y; };
struct Node { int id; struct Spot at; struct Node *next; const char *name; };
int total = 3;
int table[4] = {1, 2, 3, 4};
static struct Spot origin = {7, 8};

static int walk(struct Node *node, int steps, char **names) {
    static int calls = 7;
    char buffer[6] = "hello";
    int *cursor = table;
    int shadow = 1;
    {
        int shadow = 2;
        return node->id + steps + calls + origin.x + shadow + *cursor + buffer[0]; // stop
    }
}

int main(void) {
    struct Node last = {2, {3, 4}, 0, "b"}, first = {1, {1, 2}, &last, "a"};
    char *names[] = {"one", "two"};
    return walk(&first, 5, names);
}
