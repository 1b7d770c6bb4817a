#include <stdio.h>
#include <string.h>

static int failures;
static char trail[512];

// The failures of one program go on one line.
#define EXPECT(...) ((__VA_ARGS__) ? (void)0 : (void)(failures++, printf("[line %d: %s] ", __LINE__, #__VA_ARGS__)))
#define NOTE(text) ((void)strcat(trail, text))
// NOTED compares what has been noted since its last use.
#define NOTED(text) (strcmp(trail, text) ? (void)printf("[line %d: noted %s, not %s] ", __LINE__, trail, text) : (void)0, (void)(trail[0] = 0))
#define IS(type, ...) _Generic((__VA_ARGS__), type: 1, default: 0)
#define DONE return puts("done") < 0
