CFLAGS = -O2 -Wall -Werror

app: main.o libsteps.a
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^

libsteps.a: steps.o scale.o
	$(AR) rcs $@ $^
