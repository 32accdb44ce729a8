// A tree of goroutines adds up 0 .. N-1, as in workloads/spawn_tree.pi.
package main

import (
	"flag"
	"fmt"
)

func tree(first, size int, up chan<- int) {
	if size == 1 {
		up <- first
		return
	}
	parts := make(chan int)
	for i := 0; i < 10; i++ {
		go tree(first+i*(size/10), size/10, parts)
	}
	total := 0
	for i := 0; i < 10; i++ {
		total += <-parts
	}
	up <- total
}

func main() {
	n := flag.Int("N", 1000000, "leaves, a power of ten")
	flag.Parse()

	result := make(chan int)
	go tree(0, *n, result)
	fmt.Println(<-result)
}
