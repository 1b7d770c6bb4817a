#import <Foundation/Foundation.h>

int main(void) {
    void *block = malloc(8);
    free(block);
    free(block); // @stop
    NSLog(@"not reached");
}
