// Gives two texts to one of Foundation's parsers, and uses the result, again and again. Each request on standard input
// is a line with the parser's number, and then a line in Base64 for each text. It prints the name of any exception.
#import <Foundation/Foundation.h>

static void parse(int parser, NSData *data, NSString *text, NSString *other) {
    NSError *error;
    switch (parser) {
    case 0: {
        NSDateFormatter *formatter = [NSDateFormatter new];
        formatter.dateFormat = text;
        NSDate *date = [formatter dateFromString:other] ?: [NSDate dateWithTimeIntervalSince1970:other.doubleValue];
        [formatter dateFromString:[formatter stringFromDate:date]];
        break;
    }
    case 1:
        [[NSJSONSerialization JSONObjectWithData:data options:other.length error:&error] description];
        break;
    case 2: {
        NSPredicate *predicate = [NSPredicate predicateWithFormat:text argumentArray:@[other, @2, @[@1, @3]]];
        [predicate description];
        [predicate evaluateWithObject:@{@"name": other, @"age": @3, @"all": @[@1, @2]}];
        break;
    }
    case 3: {
        NSRegularExpression *regex = [NSRegularExpression regularExpressionWithPattern:text
                                                                               options:other.length % 8 error:&error];
        [regex stringByReplacingMatchesInString:other options:0 range:NSMakeRange(0, other.length) withTemplate:other];
        break;
    }
    case 4: {
        NSURLComponents *parts = [NSURLComponents componentsWithString:text];
        for (NSURLQueryItem *item in parts.queryItems) NSLog(@"%@ %@", item.name, item.value);
        NSURL *url = [NSURL URLWithString:text];
        NSLog(@"%@ %@ %@ %@", url.scheme, url.host, url.path, url.query);
        break;
    }
    case 5: // a .strings file is a property list
        [[NSPropertyListSerialization propertyListWithData:data options:0 format:NULL error:&error] description];
        break;
    case 6:
        [[NSKeyedUnarchiver unarchiveObjectWithData:data] description];
        break;
    case 7: {
        NSDecimalNumber *number = [NSDecimalNumber decimalNumberWithString:text];
        NSLog(@"%@ %f %ld", number, number.doubleValue, number.longValue);
        [[number decimalNumberByDividingBy:[NSDecimalNumber decimalNumberWithString:other]] description];
        break;
    }
    case 8:
        [[NSTimeZone timeZoneWithName:text] description];
        break;
    }
}

static NSData *readData(void) {
    static char *line;
    static size_t size;
    getline(&line, &size, stdin);
    return [[NSData alloc] initWithBase64EncodedString:@(line) options:NSDataBase64DecodingIgnoreUnknownCharacters];
}

static NSString *textOf(NSData *data) {
    return [[NSString alloc] initWithData:data encoding:NSUTF8StringEncoding] ?: @"";
}

int main(void) {
    int parser;
    while (scanf("%d%*c", &parser) == 1) @autoreleasepool {
        NSData *data = readData(), *other = readData();
        @try {
            parse(parser, data, textOf(data), textOf(other));
        } @catch (NSException *exception) {
            puts(exception.name.UTF8String);
        }
    }
    return 0;
}
