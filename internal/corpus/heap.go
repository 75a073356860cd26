package corpus

import "runtime"

// LiveBytes returns the size of the heap that is still in use.
func LiveBytes() int {
	var stats runtime.MemStats
	runtime.GC()
	runtime.GC() // the second empties sync.Pools
	runtime.ReadMemStats(&stats)
	return int(stats.HeapAlloc)
}
