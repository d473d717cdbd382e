# Asks Linux for huge pages for the hot code when the program starts. A refusal changes nothing.

# The symbol order puts these two around the hot code. The first starts it on a huge page.
        .section .text.updraft_hot_start, "ax", @progbits
        .p2align 21
updraft_hot_start:
        .fill 16, 1, 0xcc

        .section .text.updraft_hot_end, "ax", @progbits
updraft_hot_end:
        .fill 3, 1, 0xcc

# This section follows all other code, so its alignment fills up the last huge page.
        .section .updraft_huge_pages, "ax", @progbits
        .p2align 21
        .type updraft_ask_for_huge_pages, @function
updraft_ask_for_huge_pages:
        .cfi_startproc
        endbr64
        lea updraft_hot_start(%rip), %rdi
        lea updraft_hot_end + 0x1fffff(%rip), %rsi
        and $-0x200000, %rsi
        sub %rdi, %rsi
        # madvise(start, length, MADV_COLLAPSE), with no call of libc that could change errno.
        mov $25, %edx
        mov $28, %eax
        syscall
        ret
        .cfi_endproc
        .size updraft_ask_for_huge_pages, . - updraft_ask_for_huge_pages

# The low priority number runs it before the program's own constructors.
        .section .init_array.00101, "aw", @init_array
        .p2align 3
        .quad updraft_ask_for_huge_pages
