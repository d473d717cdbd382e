
# Without a name, GNU ld would put that of a temporary object into the program's symbols.
        .file "updraft"

# Without these notes, the program would get an executable stack, and lose IBT and shadow stacks.
        .section .note.GNU-stack, "", @progbits
        .section .note.gnu.property, "a", @note
        .p2align 3
        .long 4, 16, 5
        .asciz "GNU"
        .long 0xc0000002, 4, 3, 0
