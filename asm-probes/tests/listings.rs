//! Small listings in each dialect, whose counts can be seen by eye.

use asm_probes::{
    closure::Probes,
    instruction::Architecture,
    listing::Listing,
    report::{Format, Row, Table},
};

/// Symbols are written in braces, and mangled here.
fn mangle(text: &str, prefix: &str) -> String {
    let path = |name: &str| String::from_iter(name.split('/').map(|part| format!("{}{part}", part.len())));
    let parts = text.split(['{', '}']).enumerate();
    parts.map(|(i, part)| if i % 2 == 0 { part.into() } else { format!("{prefix}_ZN{}E", path(part)) }).collect()
}

fn rows(text: &str, prefix: &str, architecture: Architecture, isa: u8) -> Vec<Row> {
    let marker = format!("{{probes/marker/selected/$LT${isa}$GT$}}:\n\tret\n");
    let text = mangle(&format!("{marker}{text}"), prefix);
    let listing = Listing::parse(&text, architecture);
    Row::all("test", &Probes::find(&listing).unwrap())
}

fn tsv(rows: &[Row]) -> Vec<String> {
    Table::long(rows).render(Format::Tsv).unwrap().lines().skip(1).map(|line| line.replace('\t', " ")).collect()
}

const ELF: &str = "
	.section	.text.mul,\"ax\",@progbits
{probes/f/mul}:
	.cfi_startproc
	pushq	%rbx                      # a comment with imulq in it
	vpclmulqdq	$0, %xmm0, %xmm1, %xmm2
	leaq	8(%rsp), %rdi
	movq	{ecmh/CACHE}@GOTPCREL(%rip), %rax
	movq	{table}@GOTPCREL(%rip), %rax
.LBB0_1:
	jne	.LBB0_1
	callq	{helper}
	callq	{ecmh_field/backend/avx512/run}
	callq	*memcpy@GOTPCREL(%rip)
	jmp	{helper}
	.cfi_endproc
{helper}:
	mulxq	16(%rsp), %rax, %rdx
	popcntq	%rax, %rax
	jae	{helper}
	callq	*{core/panicking/panic_bounds_check}@GOTPCREL(%rip)
	.cfi_endproc
{ecmh_field/backend/avx512/run}:
	retq
	.section	.rodata
{table}:
	.quad	1
{probes/g/mul} = {probes/f/mul}
.set {probes/h/mul}, {probes/g/mul}
";

#[test]
fn x86_closures_aliases_and_calls() {
    assert_eq!(
        tsv(&rows(ELF, "", Architecture::X86, 1)),
        [
            "f::mul test pclmul 14 1 1 2 2 1  memcpy",
            "g::mul test pclmul 14 1 1 2 2 1 f::mul memcpy",
            "h::mul test pclmul 14 1 1 2 2 1 f::mul memcpy",
        ]
    );
}

#[test]
fn arm_in_mach_o() {
    let text = "
{probes/f/mul}:                       ; @mul
Lloh0:
	adrp	x8, lCPI0_0@PAGE
	stp	x29, x30, [sp, #-16]!
	pmull2.1q	v0, v1, v2
	umulh	x0, x1, x2
LBB0_1:
	tbnz	w0, #3, LBB0_1
	b.ne	LBB0_1
	bl	_memset
	b	{helper}
	.loh AdrpLdr	Lloh0, Lloh1
{helper}:
	ldur	x0, [x29, #-8]
	ret
";
    assert_eq!(tsv(&rows(text, "_", Architecture::Arm, 4)), ["f::mul test pmull 10 1 1 2 2 0  memset"]);
}

#[test]
fn a_comparison_shows_only_what_changed() {
    let earlier = rows(ELF, "", Architecture::X86, 1);
    let mut later = earlier[..2].to_vec();
    later[1].stack = 5;
    let text = Table::changes(&earlier, &later).render(Format::Tsv).unwrap();
    assert!(!text.contains("f::mul") && text.contains("\t2 → 5\t") && text.contains("14 → none"), "{text}");
}

#[test]
fn any_text_is_read_without_a_hang() {
    let listing =
        Listing::parse("a = b\nb = a\n:\n\tcall\n\tb ,\n.set ,\n\u{feff}x:\r\n\tjmp *@\r\n", Architecture::X86);
    assert!(["a", "b"].contains(&listing.resolve("a")));
    assert!(Probes::find(&listing).is_err());
}
