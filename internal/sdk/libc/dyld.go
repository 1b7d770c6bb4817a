package libc

import (
	"rtdb/internal/sdk/builtin"
	"rtdb/machine"
)

// A module has no Mach-O header in memory. The address of one only names the module, so its type has no fields.
var loaderHeader = builtin.Header{
	Path: "mach-o/loader.h", Includes: []string{"stdint.h"},
	Text: []string{
		"typedef struct mach_header *__mach_header_t;", "typedef struct mach_header_64 *__mach_header_64_t;",
	},
}

var linkerSymbolsHeader = builtin.Header{
	Path: "mach-o/ldsyms.h", Includes: []string{"mach-o/dyld.h"},
	Text: []string{"#define _mh_execute_header (*(const struct mach_header_64 *)_dyld_get_image_header(0))"},
}

var dyldHeader = builtin.Header{
	Path: "mach-o/dyld.h", Module: "libdyld.dylib", Includes: []string{"mach-o/loader.h", "stdbool.h"},
	Functions: []row{
		{"uint32_t _dyld_image_count(void)", func(c *call) { c.ReturnInt(len(c.Images())) }},
		{
			"const struct mach_header *_dyld_get_image_header(uint32_t index)",
			ofImage(func(_ *call, image *machine.Module) uint64 { return image.Text.Start }),
		},
		{
			"const char *_dyld_get_image_name(uint32_t index)",
			ofImage(func(c *call, image *machine.Module) uint64 {
				return intern(c.Process, c.ImagePath(image))
			}),
		},
	},
}

func ofImage(read func(*call, *machine.Module) uint64) builtin.Func {
	return func(c *call) {
		c.Return(0)
		if images, i := c.Images(), uint32(c.Arg(0)); int(i) < len(images) {
			c.Return(read(c, images[i]))
		}
	}
}
