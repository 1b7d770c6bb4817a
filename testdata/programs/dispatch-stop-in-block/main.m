#import <Foundation/Foundation.h>

int main(void) {
    dispatch_async(dispatch_queue_create("example.kitchen", NULL), ^{
        puts("boiling"); // @block
    });
    sleep(1);
    return 0; // @end
}
