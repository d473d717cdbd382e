package main

func paths(depth int) int {
	if depth < 2 {
		return 1
	}
	return paths(depth-1) + paths(depth-2)
}

func main() { println(paths(41)) }
