// Workers each select among two sends and two receives, as in workloads/choice.pi.
package main

import (
	"flag"
	"sync/atomic"
)

func main() {
	n := flag.Int("N", 1000, "workers")
	steps := flag.Int64("steps", 5000000, "communications in all")
	flag.Parse()

	near := make([]chan int, *n)
	far := make([]chan int, *n)
	for i := range near {
		near[i], far[i] = make(chan int), make(chan int)
	}

	var sent atomic.Int64
	finished := make(chan struct{})
	worker := func(a, b chan<- int, c, d <-chan int) {
		for {
			select {
			case a <- 1:
			case b <- 1:
			case <-c:
				continue
			case <-d:
				continue
			}
			if sent.Add(1) == *steps {
				close(finished)
			}
		}
	}
	for i := range near {
		go worker(near[i], far[i], near[(i+*n-1)%*n], far[(i+*n-2)%*n])
	}
	<-finished
}
