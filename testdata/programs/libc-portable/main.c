#include <assert.h>
#include <ctype.h>
#include <errno.h>
#include <float.h>
#include <inttypes.h>
#include <libgen.h>
#include <limits.h>
#include <math.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <time.h>

static int sign(int n) { return (n > 0) - (n < 0); }

static void say(const char *format, ...) {
    char line[24];
    va_list args;
    va_start(args, format);
    int length = vsnprintf(line, sizeof line, format, args);
    va_end(args);
    printf("%d [%s]\n", length, line);
}

static void numbers(void) {
    const char *integers[] = {"  -42abc", "0x1F", "0x", "0755", "+", "9223372036854775808", "-9223372036854775808", "z"};
    for (size_t i = 0; i < sizeof integers / sizeof *integers; i++) {
        char *end;
        errno = 0;
        long value = strtol(integers[i], &end, 0);
        printf("strtol %ld [%s] %d\n", value, end, errno == ERANGE);
    }
    printf("%lu %ld %d\n", strtoul("-1", NULL, 10), strtol("zz", NULL, 36), atoi(" 12 3"));
    const char *reals[] = {"1.5e3x", ".5", "5.", "1e", "-inf!", "0x1.8p1", "0x1.8", "0xg", ".", "1e999"};
    for (size_t i = 0; i < sizeof reals / sizeof *reals; i++) {
        char *end;
        double value = strtod(reals[i], &end);
        printf("strtod %g [%s]\n", value, end);
    }
    int day, used;
    short hour;
    float weight;
    double height;
    char name[8], rest[8], mark;
    int count = sscanf("12: 7 1.25,2.5 kettle#ab-c9", "%d:%hd %f,%lf %3s%*[a-z]%c%[^0-9]%n", &day, &hour, &weight, &height, name, &mark, rest, &used);
    printf("%d: %d %d %.2f %.1f %s %c %s %d\n", count, day, hour, weight, height, name, mark, rest, used);
    printf("%d %d\n", sscanf("", "%d", &day), sscanf("x", "%d", &day));
    printf("%" PRId64 " %" PRIx32 " %d %ld %g\n", INT64_MIN, UINT32_MAX, INT_MIN, LONG_MAX, DBL_EPSILON);
}

static void strings(void) {
    char buffer[32] = "tea";
    strcat(buffer, "pot");
    strncat(buffer, " and cup", 4);
    printf("%s %zu %s %s %s\n", buffer, strlen(buffer), strchr(buffer, 'p'), strrchr(buffer, 't'), strstr(buffer, "an"));
    printf("%d %d %d %d\n", sign(strcmp("a", "b")), strncmp("abc", "abd", 2), strcasecmp("Tea", "tEA"), sign(memcmp("a\xff", "a\1", 2)));
    printf("%zu %zu %s %d %d\n", strspn(buffer, "aet"), strcspn(buffer, " "), strpbrk(buffer, "op"), !strchr(buffer, 'z'), *strchr(buffer, 0));
    memmove(buffer + 1, buffer, 3);
    strncpy(buffer + 5, "x", 3);
    printf("%s %d\n", buffer, buffer[7]);
    char list[] = ",a,,b;c", fields[] = "a,,b", *cursor = fields, path[] = "/usr/lib/", other[] = "a/../b";
    for (char *token = strtok(list, ",;"); token; token = strtok(NULL, ",;")) printf("<%s>", token);
    for (char *field; (field = strsep(&cursor, ","));) printf("(%s)", field);
    printf(" %s %s\n", basename(path), dirname(other));
    for (const char *c = "aZ9 _\t"; *c; c++) printf("%d%d%d%d%c.", !!isalpha(*c), !!isdigit(*c), !!isspace(*c), !!ispunct(*c), isgraph(*c) ? toupper(*c) : '-');
    putchar('\n');
    say("%s %5.1f %ld", "mixed", 2.25, 1L << 40);
    say("%g %g %g %g %g %g %g %g %g %d %d", 1., 2., 3., 4., 5., 6., 7., 8., 9., 1, 2);
}

static int descending(const void *a, const void *b) { return *(const int *)b - *(const int *)a; }

static void library(void) {
    int values[] = {3, 9, 1, 7, 5}, key = 3;
    qsort(values, 5, sizeof *values, descending);
    printf("%d %d %d at %td\n", values[0], values[2], values[4], (int *)bsearch(&key, values, 5, sizeof *values, descending) - values);
    int *grown = calloc(2, sizeof *grown);
    grown[1] = 8;
    grown = realloc(grown, 4000);
    assert(grown[0] == 0);
    printf("%d %d %d %d\n", grown[1], abs(-3), div(7, 2).quot, div(7, 2).rem);
    free(grown);
    long first = random(), second = random();
    srandom(42);
    srand48(7);
    printf("%ld %ld %ld %.9f\n", first, second, random(), drand48());
    printf("%.17g %.17g %d %g %g %g\n", pow(1.1, 10), pow(10, -5), (int)log10(1000), round(-2.5), rint(2.5), fmax(NAN, 1));
    printf("%.6f %.6f %g %d %d\n", sinf(1), atan2(1, 2), fmod(-7, 3), !!isnan(sqrt(-1)), !!isinf(HUGE_VAL));
    time_t moment = 1700000000;
    char date[64];
    strftime(date, sizeof date, "%Y-%m-%d %H:%M:%S %a %b %j%%", gmtime(&moment));
    printf("%s\n%s", date, asctime(gmtime(&moment)));
}

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;
static pthread_key_t key;
static atomic_int total;
static bool ready;

static void forget(void *value) { printf("forgot %s\n", (char *)value); }

static void *work(void *argument) {
    pthread_setspecific(key, "mine");
    pthread_mutex_lock(&mutex);
    ready = true;
    atomic_fetch_add(&total, 5);
    pthread_cond_signal(&changed);
    pthread_mutex_unlock(&mutex);
    pthread_exit((char *)argument + 1);
    return "not reached";
}

static void goodbye(void) { puts("goodbye"); }

int main(void) {
    atexit(goodbye);
    numbers();
    strings();
    library();
    pthread_t thread;
    void *result;
    pthread_key_create(&key, forget);
    pthread_create(&thread, NULL, work, "xresult");
    pthread_mutex_lock(&mutex);
    while (!ready) pthread_cond_wait(&changed, &mutex);
    pthread_mutex_unlock(&mutex);
    pthread_join(thread, &result);
    int expected = 5;
    bool swapped = atomic_compare_exchange_strong(&total, &expected, 6);
    printf("%s %d %d %d\n", (char *)result, swapped, atomic_load(&total), pthread_getspecific(key) == NULL);
    return 0;
}
