CFLAGS = -O2 -Wall -Werror

app: main.o table.o libparts.a
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^

libparts.a: left.o right.o alias.o
	$(AR) rcs $@ $^

%.o: %.S
	$(CC) -Werror -c -o $@ $<
