#import <Foundation/Foundation.h>

int main(void) {
    fopen("notes.txt", "w"); // @stop
    NSLog(@"not reached");
}
