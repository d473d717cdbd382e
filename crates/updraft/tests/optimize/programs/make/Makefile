CFLAGS = -O2 -Wall -Werror

# Assembly takes three more processes, so only a test that sets MORE=table.o has it.
app: main.o $(MORE) libparts.a
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^

libparts.a: left.o right.o alias.o
	$(AR) rcs $@ $^

%.o: %.S
	$(CC) -Werror -c -o $@ $<
