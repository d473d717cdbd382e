CFLAGS = -O2
PREFIX = /usr/local

app: server.o
	$(CC) $(LDFLAGS) -o $@ server.o

install: app
	install -D app $(PREFIX)/bin/app
