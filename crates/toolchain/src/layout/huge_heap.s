# Grows the heap to nearly the size that malloc keeps, and asks Linux for huge pages there. The
# program gets a page only when it uses it. The two blocks are as large as the heap now serves.
        .set .Lhuge_pages, 1
        .set .Lblock_bytes, .Lkept_bytes / 2 - (256 << 10)

# Leaves unless this resource has no limit.
.macro require_unlimited resource
        mov $97, %eax                           # getrlimit
        mov $\resource, %edi
        mov %rsp, %rsi
        movq $0, (%rsp)
        syscall
        cmpq $-1, (%rsp)
        jne 1f
.endm

# Allocates a block, and notes its address at this place on the stack.
.macro advise_block place
        mov $.Lblock_bytes, %edi
        call *__libc_malloc@GOTPCREL(%rip)
        mov %rax, \place(%rsp)
        and $-4096, %rax
        jz 2f
        mov %rax, %rdi
        mov $.Lblock_bytes + 4096, %esi
        mov $14, %edx                           # MADV_HUGEPAGE
        mov $28, %eax                           # madvise
        syscall
2:
.endm

        .text
        .type updraft_advise_heap, @function
updraft_advise_heap:
        .cfi_startproc
        sub $24, %rsp
        .cfi_adjust_cfa_offset 24
        # Where address space is limited or charged for, unused heap could make a later request fail.
        require_unlimited 2                     # RLIMIT_DATA
        require_unlimited 9                     # RLIMIT_AS
        mov $257, %eax                          # openat
        mov $-100, %edi                         # AT_FDCWD
        lea .Lovercommit(%rip), %rsi
        mov $0x80000, %edx                      # O_RDONLY | O_CLOEXEC
        syscall
        mov %eax, %edi
        test %eax, %eax
        js 1f
        xor %eax, %eax                          # read
        mov %rsp, %rsi
        mov $1, %edx
        syscall
        mov $3, %eax                            # close
        syscall
        # The digit 2 means strict accounting. A failed read has left 255.
        cmpb $50, (%rsp)
        jae 1f

        advise_block 0
        advise_block 8
        mov 8(%rsp), %rdi
        call *__libc_free@GOTPCREL(%rip)
        mov (%rsp), %rdi
        call *__libc_free@GOTPCREL(%rip)
1:      add $24, %rsp
        .cfi_adjust_cfa_offset -24
        ret
        .cfi_endproc
        .size updraft_advise_heap, . - updraft_advise_heap

        .section .rodata
.Lovercommit:
        .asciz "/proc/sys/vm/overcommit_memory"

