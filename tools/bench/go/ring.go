// A token goes round a ring of goroutines, as in workloads/ring.pi.
package main

import (
	"flag"
	"fmt"
)

func node(from <-chan int, to chan<- int, finished chan<- struct{}) {
	for k := range from {
		if k == 0 {
			close(finished)
			return
		}
		to <- k - 1
	}
}

func main() {
	n := flag.Int("N", 503, "nodes")
	hops := flag.Int("HOPS", 10000000, "times that the token is passed on")
	flag.Parse()

	finished := make(chan struct{})
	first := make(chan int)
	from := first
	for i := 1; i < *n; i++ {
		to := make(chan int)
		go node(from, to, finished)
		from = to
	}
	go node(from, first, finished)
	first <- *hops
	<-finished
	fmt.Println("finished")
}
