#import <Foundation/Foundation.h>

int set = 10, unset;

int main(void) {
    static int localSet = 20, localUnset;
    printf("%ld %ld\n", -1L, -1L);
    printf("%ld %ld\n", set, -set);
    printf("%d %d %d\n", &set < &localSet, &localSet < &localUnset, &localUnset < &unset);
    return 0;
}
