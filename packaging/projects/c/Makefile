CFLAGS = -O2

collatz: main.o steps.o
	$(CC) $^ -o $@
