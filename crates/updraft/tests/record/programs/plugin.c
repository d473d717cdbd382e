// Builds with different PADDING have the same size, and their one branch at different offsets.
#define TEXT(value) #value
#define NOPS(count) ".fill " TEXT(count) ", 1, 0x90\n"

void spin(int count) { __asm__ volatile("1:\n" NOPS(PADDING) "dec %0\n jnz 1b" : "+r"(count)); }
