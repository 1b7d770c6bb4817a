#include <TargetConditionals.h>
#include <assert.h>
#include <dlfcn.h>
#include <mach/mach_time.h>
#include <malloc/malloc.h>
#include <os/lock.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

int main(void) {
    int first = rand(), second = rand();
    printf("%d %d\n", first, second);
    printf("%p %s %zu %zu\n", NULL, (char *)NULL, malloc_size(malloc(17)), malloc_size(&first));
    char small[4];
    size_t wanted = strlcpy(small, "kettle", sizeof small);
    printf("%zu %s %d\n", wanted, small, malloc(-1) == NULL);
    printf("%s %d\n", getenv("TEA"), getenv("PATH") == NULL);
    size_t (*length)(const char *) = dlsym(RTLD_DEFAULT, "strlen");
    Dl_info info;
    dladdr(main, &info);
    printf("%zu %d %s\n", length("four"), dlsym(RTLD_DEFAULT, "nothing") == NULL, info.dli_sname);

    mach_timebase_info_data_t base;
    mach_timebase_info(&base);
    uint64_t ticks = mach_absolute_time();
    time_t before = time(NULL);
    sleep(3600);
    printf("%ld %.0f\n", time(NULL) - before, (mach_absolute_time() - ticks) * base.numer / base.denom / 1e9);

    os_unfair_lock lock = OS_UNFAIR_LOCK_INIT;
    os_unfair_lock_lock(&lock);
    printf("%d %d %d\n", os_unfair_lock_trylock(&lock), arc4random_uniform(10) < 10, TARGET_OS_OSX);
    assert(first == second); // @assert
}
