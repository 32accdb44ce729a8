// Clients call one server, with a fresh reply channel for each request, as in workloads/request_reply.pi.
package main

import (
	"flag"
	"sync"
)

type request struct {
	k     int
	reply chan<- int
}

func main() {
	n := flag.Int("N", 1000, "clients")
	requests := flag.Int("K", 5000, "requests from each client")
	flag.Parse()

	serve := make(chan request)
	go func() {
		for r := range serve {
			r.reply <- r.k + 1
		}
	}()

	var clients sync.WaitGroup
	clients.Add(*n)
	for i := 0; i < *n; i++ {
		go func() {
			defer clients.Done()
			for k := *requests; k > 0; k-- {
				reply := make(chan int)
				serve <- request{k, reply}
				<-reply
			}
		}()
	}
	clients.Wait()
}
