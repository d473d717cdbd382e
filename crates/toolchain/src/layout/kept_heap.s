# Lets glibc's malloc keep freed memory, which it would give back to the kernel and soon ask for again.
#
# Once a program has freed a block that had a mapping of its own, malloc serves blocks up to that
# size from the heap, and keeps twice as much free. So this frees one such block, and never touches
# its pages. If the environment has a setting for malloc, that block changes nothing.

# These two never reach an allocator of the program's own, which may not be set up yet.
        .weak __libc_malloc, __libc_free

        .text
        .type updraft_keep_heap, @function
updraft_keep_heap:
        .cfi_startproc
        endbr64
        sub $24, %rsp
        .cfi_adjust_cfa_offset 24
        # The program must find errno as it was, even if no memory is to be had.
        call __errno_location@PLT
        mov %rax, (%rsp)
        mov (%rax), %eax
        mov %eax, 8(%rsp)

        # A shared library leaves its host's heap alone. AT_PHDR leads to the executable's header.
        mov $3, %edi
        call getauxval@PLT
        sub __ehdr_start + 32(%rip), %rax
        lea __ehdr_start(%rip), %rdx
        cmp %rax, %rdx
        jne 1f

        mov __libc_malloc@GOTPCREL(%rip), %rax
        test %rax, %rax
        jz 1f
        # With its header, the block must stay within glibc's limit of 32 MiB.
        mov $.Lkept_bytes / 2 - 8192, %edi
        call *%rax
        mov %rax, %rdi
        call *__libc_free@GOTPCREL(%rip)
.ifdef .Lhuge_pages
        call updraft_advise_heap
.endif

1:      mov (%rsp), %rax
        mov 8(%rsp), %edx
        mov %edx, (%rax)
        add $24, %rsp
        .cfi_adjust_cfa_offset -24
        ret
        .cfi_endproc
        .size updraft_keep_heap, . - updraft_keep_heap

# The low priority number runs it before the program's own constructors.
        .section .init_array.00101, "aw", @init_array
        .p2align 3
        .quad updraft_keep_heap
