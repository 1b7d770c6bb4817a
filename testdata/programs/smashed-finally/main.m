#import <Foundation/Foundation.h>

int main(void) {
    long first = 0;
    @try {
        first++;
    } @finally {
        for (int i = 1; i <= 2; i++) (&first)[-i] = -1;
    }
    return 0;
}
