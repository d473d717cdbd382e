	.section .rodata
	.globl table
table:	.byte 1, 2, 3
	.section .note.GNU-stack, "", %progbits
