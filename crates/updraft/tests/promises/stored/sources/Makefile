CFLAGS += -O2 -gline-tables-only -fno-pic -fno-asynchronous-unwind-tables -fno-ident
LDFLAGS = -nostdlib -static -fuse-ld=lld

shop: shop.o
