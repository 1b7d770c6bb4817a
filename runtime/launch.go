package runtime

import (
	"slices"

	"rtdb/arch"
	"rtdb/internal/pick"
	"rtdb/machine"
)

// Before main the loader calls libobjc three times: _objc_init starts it, map_images has it read each image's metadata
// (readimages.go), and load_images has it call each +load (loadmethods.go). libobjc has a header_info for each library.
// Here the address at which the library is mapped stands for that, and for its mach_header.

type launchRoutines struct {
	objcInit, mapImages, mapImagesNolock, readImages, readClass, readProtocol *machine.Function
	loadImages, loadAllCategories, loadCategories                             *machine.Function
	prepareLoadMethods, scheduleClassLoad, addLoadableClass                   *machine.Function
	addLoadableCategory, callLoadMethods, callClassLoads, callCategoryLoads   *machine.Function
}

func (r *Runtime) defineLaunchRoutines() {
	r.defineObjCInit()
	r.defineMapImages()
	r.defineReadImages()
	r.defineReadClass()
	r.defineLoadImages()
	if r.Target.Loading.Categories == arch.InLoadImages {
		r.defineLoadAllCategories()
	}
	r.definePrepareLoadMethods()
	r.defineScheduleClassLoad()
	r.defineLoadableLists()
	r.defineCallLoadMethods()
	r.defineCallClassLoads()
	r.defineCallCategoryLoads()
}

// Load does what happens before main: map_images realizes the classes that cannot wait, and load_images calls each
// +load.
func (r *Runtime) Load() {
	r.reportSwitches()
	r.provideOwnClasses()
	r.loader.launched = true
	r.callFromLoader(StartingRuntime, r.fn.objcInit)

	program := r.Module
	for _, img := range r.loader.images {
		if !img.system {
			program = img.module
		}
	}
	sp := r.m.SP()
	r.callFromLoader(LoadingImages, r.fn.loadImages, r.textOnStack(program.Name), program.Text.Start)
	r.m.Release(sp)
}

func (r *Runtime) defineObjCInit() {
	d := r.declare(&r.fn.objcInit, "void _objc_init()",
		"Starts libobjc. Every class is still as the compiler emitted it.")
	d.step("Read the OBJC_ switches in the environment, and set up libobjc's own tables.", "environ_init")
	register := d.step("Ask the loader to tell of each image. It calls map_images at once, for those that it has.",
		pick.If(r.Target.Loading.RegistersCallbacks, "_dyld_objc_register_callbacks", "_dyld_objc_notify_register"))
	d.does(func(f *machine.Frame) uint64 {
		f.At(register)
		var paths, headers []uint64
		for _, img := range r.loader.images {
			if !slices.Contains(headers, img.header()) {
				paths = append(paths, r.textOnStack(img.module.Name))
				headers = append(headers, img.header())
			}
		}
		r.callFromLoader(MappingImages, r.fn.mapImages, uint64(len(headers)), r.onStack(paths...),
			r.onStack(headers...))
		return void
	})
}

func (r *Runtime) defineMapImages() {
	const count, paths, headers = 0, 1, 2
	d := r.declare(&r.fn.mapImages, "void map_images(unsigned count, const char **paths, const mach_header **mhdrs)",
		"Takes in the images that the loader has mapped.")
	if r.Target.Loading.PassesImageInfo {
		d.takes(count)
	}
	d.step("Take the runtime's lock, and go on in map_images_nolock.", "map_images_nolock")
	d.does(func(f *machine.Frame) uint64 {
		return r.fn.mapImagesNolock.Call(f.Get(count), f.Get(paths), f.Get(headers))
	})

	d = r.declare(&r.fn.mapImagesNolock,
		"void map_images_nolock(unsigned mhCount, const char **mhPaths, const mach_header **mhdrs)",
		"Finds the images that have Objective-C metadata, and reads it.")
	if r.Target.Loading.PassesImageInfo {
		d.takes(count)
	}
	hCount := d.local("uint32_t hCount")
	totalClasses := d.local("int totalClasses")
	unoptimized := d.local("int unoptimizedTotalClasses")
	d.step("Count the images that have Objective-C metadata, hCount, and their classes.", "hCount 0")
	read := d.step("Read their metadata.", "_read_images")
	d.does(func(f *machine.Frame) uint64 {
		f.Set(hCount, f.Get(count))
		f.Set(totalClasses, 0)
		f.Set(unoptimized, 0)
		for _, img := range r.loader.images {
			f.Set(totalClasses, f.Get(totalClasses)+pointerCount(img.Classes))
			if !img.system {
				f.Set(unoptimized, f.Get(unoptimized)+pointerCount(img.Classes))
			}
		}
		f.At(read)
		return r.fn.readImages.Call(f.Get(headers), f.Get(hCount), f.Get(totalClasses), f.Get(unoptimized))
	})
}
