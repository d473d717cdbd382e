#ifdef WITH_ASSEMBLY
__attribute__((used)) static void helper(void) {}

__asm__(".data\n.globl hook\nhook: .quad helper\n.text");
#endif
