package foundation

import (
	"cmp"

	"rtdb/internal/sdk/builtin"
)

// Nothing presses on the simulated memory, so a cache evicts only to keep within its limits. It
// is a table of its objects, a second of their costs, and its keys from the least recently used.
const (
	cacheCosts = functionTableSize + 8*iota
	cacheOrder
	cacheTotalCost
	cacheName
	cacheDelegate
	cacheCountLimit
	cacheCostLimit
	cacheSize
)

var cacheHeader = builtin.Header{Path: "Foundation/NSCache.h", Module: builtin.CoreFoundation, Includes: basics,
	Classes: []builtin.Class{
		{Decl: "@protocol NSCacheDelegate <NSObject>", Methods: []row{
			{"@optional", nil}, {"- (void)cache:(NSCache *)cache willEvictObject:(id)object", nil},
		}},
		{Decl: "@interface NSCache<KeyType, ObjectType> : NSObject", Size: cacheSize, Methods: []row{
			{"- (instancetype)init", func(c *call) {
				c.SetWords(c.Self()+cacheCosts,
					[]uint64{c.Send(c.Class("NSMapTable"), "new"), newOrderedSet(c.Process, nil, true)})
				c.Return(c.Self())
			}},
			{"@property (copy) NSString *name", func(c *call) {
				c.Return(cmp.Or(c.Field(cacheName), Constant(c.Process, "")))
			}},
			{"- (void)setName:(NSString *)name", func(c *call) {
				c.StoreStrong(c.Self()+cacheName, c.Autorelease(c.Send(c.Arg(2), "copy")))
			}},
			{"@property (assign) id<NSCacheDelegate> delegate", builtin.Getter(cacheDelegate)},
			{"- (void)setDelegate:(id<NSCacheDelegate>)delegate", settingCacheWord(cacheDelegate)},
			{"@property NSUInteger countLimit", builtin.Getter(cacheCountLimit)},
			{"- (void)setCountLimit:(NSUInteger)limit", settingCacheWord(cacheCountLimit)},
			{"@property NSUInteger totalCostLimit", builtin.Getter(cacheCostLimit)},
			{"- (void)setTotalCostLimit:(NSUInteger)limit", settingCacheWord(cacheCostLimit)},
			{"- (ObjectType)objectForKey:(KeyType)key", func(c *call) {
				object := mapTable(c).value(c.Arg(2))
				if object != 0 && c.Field(cacheCountLimit)|c.Field(cacheCostLimit) != 0 {
					key := mapTable(c).member(c.Arg(2))
					c.Send(c.Field(cacheOrder), "removeObject:", key)
					c.Send(c.Field(cacheOrder), "addObject:", key)
				}
				c.Return(object)
			}},
			{"- (void)setObject:(ObjectType)object forKey:(KeyType)key", func(c *call) { cacheObject(c, 0) }},
			{"- (void)setObject:(ObjectType)object forKey:(KeyType)key cost:(NSUInteger)cost", func(c *call) {
				cacheObject(c, c.Arg(4))
			}},
			{"- (void)removeObjectForKey:(KeyType)key", func(c *call) { evict(c, c.Arg(2)) }},
			{"- (void)removeAllObjects", func(c *call) { evictWhile(c, func() bool { return true }) }},
			{"- (void)dealloc", func(c *call) {
				mapTable(c).clear()
				destroy(c, cacheCosts, cacheOrder, cacheName)
			}},
		}},
	}}

func settingCacheWord(offset uint64) builtin.Func {
	return func(c *call) {
		c.SetField(offset, c.Arg(2))
		trimCache(c)
	}
}

func cacheObject(c *call, cost uint64) {
	key, object := c.Retain(keyArg(c, 3)), c.Retain(objectArg(c, 2))
	evict(c, key)
	mapTable(c).put(key, object)
	c.Send(c.Field(cacheCosts), "setObject:forKey:", Int(c.Process, int64(cost)), key)
	c.Send(c.Field(cacheOrder), "addObject:", key)
	c.SetField(cacheTotalCost, c.Field(cacheTotalCost)+cost)
	releaseAll(c.Process, []uint64{key, object})
	trimCache(c)
}

func trimCache(c *call) {
	exceeds := func(amount, limit uint64) bool { return c.Field(limit) != 0 && c.Field(amount) > c.Field(limit) }
	evictWhile(c, func() bool {
		return exceeds(tableCount, cacheCountLimit) || exceeds(cacheTotalCost, cacheCostLimit)
	})
}

func evictWhile(c *call, isNeeded func() bool) {
	for mapTable(c).count() > 0 && isNeeded() {
		evict(c, c.Send(c.Field(cacheOrder), "firstObject"))
	}
}

func evict(c *call, key uint64) {
	const announcement = "cache:willEvictObject:"
	object := mapTable(c).value(key)
	if object == 0 {
		return
	}
	c.Retain(key)
	if delegate := c.Field(cacheDelegate); c.SendBool(delegate, "respondsToSelector:", c.Sel(announcement)) {
		c.Send(delegate, announcement, c.Self(), object)
	}
	cost := c.Send(c.Send(c.Field(cacheCosts), "objectForKey:", key), "unsignedIntegerValue")
	c.SetField(cacheTotalCost, c.Field(cacheTotalCost)-cost)
	c.Send(c.Field(cacheCosts), "removeObjectForKey:", key)
	c.Send(c.Field(cacheOrder), "removeObject:", key)
	mapTable(c).remove(key)
	c.Release(key)
}
