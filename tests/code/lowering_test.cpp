// Each case is a few instructions that leave a number in a register. The constructor that holds
// them sleeps if the number is the one that the instruction set's manual gives, and otherwise opens
// a socket. So the reader must find a certain sleep and nothing else.

#include <algorithm>
#include "support/readings.hpp"
#include "support/reports.hpp"
#include "support/workshop.hpp"

namespace premain::test {
namespace {

struct Snippet {
  std::string code;
  std::uint64_t result = 0;
};

Launch launch_of(const Toolchain& toolchain, const std::vector<Snippet>& snippets,
                 std::string_view frame) {
  std::string text;
  for (std::size_t i = 0; i < snippets.size(); ++i) {
    std::string code = snippets[i].code;
    std::ranges::replace(code, ';', '\n');
    text += fmt::format(".text\n.p2align 2\n_case{}:\n", i) +
            fmt::format(fmt::runtime(frame), code, snippets[i].result) +
            fmt::format(".mod_init_func\n.p2align 3\n.quad _case{}\n", i);
  }
  const Workshop shop(toolchain);
  return first_launch(shop.app({Source{"cases.s", text}}));
}

void expect_results(const Toolchain& toolchain, const std::vector<Snippet>& snippets,
                    std::string_view frame) {
  const Launch launch = launch_of(toolchain, snippets, frame);
  ASSERT_EQ(launch.events.size(), snippets.size());
  for (std::size_t i = 0; i < snippets.size(); ++i) {
    EXPECT_THAT(tags_now(launch.events[i]), ElementsAre("sleep")) << snippets[i].code;
    EXPECT_THAT(certain_tags(launch.events[i]), ElementsAre("sleep")) << snippets[i].code;
  }
}

TEST(Lowering, OfArm64) {
  expect_results(
      {},
      {{"mov x0, #0x1234; movk x0, #0xabcd, lsl #32", 0xabcd00001234},
       {"mov w0, #-1", 0xffffffff},
       {"mov w1, #-2; sxtw x0, w1", 0xfffffffffffffffe},
       {"mov x1, #3; mov w2, #-1; add x0, x1, w2, sxtw #1", 1},
       {"mov x1, #7; mov x2, #3; udiv x3, x1, x2; msub x0, x3, x2, x1", 1},
       {"mov x1, #0xf0f0; ubfx x0, x1, #4, #8", 0x0f},
       {"mov x0, #0xffff; mov x1, #0; bfi x0, x1, #4, #8", 0xf00f},
       {"mov x1, #-8; asr x0, x1, #2", 0xfffffffffffffffe},
       {"mov w1, #-1; cmp w1, #1; cset x0, lt", 1},
       {"mov w1, #-1; cmp w1, #1; cset x0, lo", 0},
       {"mov x1, #5; cmp x1, #4; ccmp x1, #9, #4, eq; csinc x0, x1, x1, ne", 6},
       {"mov x1, #1; mov x2, #2; stp x1, x2, [sp, #-16]!; ldr x0, [sp, #8]; add sp, sp, #16", 2},
       {"mov x1, #0x8081; str x1, [sp]; ldrsb x0, [sp, #1]", 0xffffffffffffff80},
       {"mov x1, #-1; str x1, [sp]; strh wzr, [sp, #2]; ldr w0, [sp]", 0xffff},
       {"mov x1, #9; stp xzr, x1, [sp]; ldr q0, [sp]; str q0, [sp, #16]; ldr x0, [sp, #24]", 9},
       {"mov x1, #-1; mov x2, #3; umulh x0, x1, x2", 2},
       {"mov x1, #0x12; ror x0, x1, #4", 0x2000000000000001},
       {"mov w1, #0x12; mov w2, #36; ror w0, w1, w2", 0x20000001},
       {"mov x1, #3; mov x2, #6; eor x0, x2, x1, ror #1", 0x8000000000000007},
       {"mov x1, #0x1234; rev x0, x1", 0x3412000000000000},
       {"mov w1, #0x1234; rev w0, w1", 0x34120000},
       {"movi.2s v9, #4, lsl #8; str d9, [sp]; ldr x0, [sp]", 0x40000000400},
       {"movi.4s v1, #1; str q1, [sp]; ldr x0, [sp, #8]", 0x100000001},
       {"mov x1, #7; fmov d8, x1; str x30, [sp]; bl _puts; ldr x30, [sp]; fmov x0, d8", 7},
       {"mov x7, #5; mov x12, #9; add x3, sp, #32; stp x7, x12, [x3, #-16]; ldur x0, [x3, #-8]", 9},
       {"mov x8, #5; mov x5, sp; stp x8, xzr, [x5, #8]; ldp x5, x0, [x5, #8]; add x0, x0, x5", 5},
       {"mov x20, #0x30; sub x0, x20, #0x11", 0x1f},
       {"mov x0, #0; mov x1, #4; 2: add x0, x0, x1; subs x1, x1, #1; b.ne 2b", 10}},
      "sub sp, sp, #64\n{}\nldr x9, ={}\nadd sp, sp, #64\ncmp x0, x9\nb.ne 1f\nb _sleep\n1: b "
      "_socket\n.ltorg\n");
}

TEST(Lowering, OfX86) {
  expect_results(
      {"x86_64", "macos"},
      {{"movq $-1, %rax; movl $5, %eax", 5},
       {"movl $0x1234, %eax; movb $0, %al", 0x1200},
       {"movl $-2, %ecx; movslq %ecx, %rax", 0xfffffffffffffffe},
       {"movl $3, %ecx; leaq 1(%rcx,%rcx,4), %rax", 16},
       {"movl $6, %ecx; imulq $7, %rcx, %rax", 42},
       {"movq $-8, %rax; sarq $2, %rax", 0xfffffffffffffffe},
       {"xorl %eax, %eax; movl $-1, %ecx; cmpl $1, %ecx; setl %al", 1},
       {"movl $1, %eax; movl $2, %edx; movl $-1, %ecx; cmpl $1, %ecx; cmovb %edx, %eax", 1},
       {"pushq $88; popq %rax", 88},
       {"movq $5, (%rsp); addq $2, (%rsp); incq (%rsp); movq (%rsp), %rax", 8},
       {"movq $9, 8(%rsp); movups (%rsp), %xmm0; movups %xmm0, 16(%rsp); movq 24(%rsp), %rax", 9},
       {"movq $7, 8(%rsp); movq %rsp, %rsi; leaq 32(%rsp), %rdi; movl $2, %ecx; rep movsq; movq "
        "40(%rsp), %rax",
        7},
       {"movq $7, 8(%rsp); movq %rsp, %rdi; xorl %eax, %eax; movl $16, %ecx; rep stosb; movq "
        "8(%rsp), %rax",
        0},
       {"movq $-1, %rax; movl $3, %edx; mulq %rdx; subq %rdx, %rax", 0xfffffffffffffffb},
       {"movl $-1, %eax; movl $3, %ecx; mull %ecx; movq %rdx, %rax", 2},
       {"movl $0x12, %eax; rorq $4, %rax", 0x2000000000000001},
       {"movl $0x80000001, %eax; movl $4, %ecx; roll %cl, %eax", 0x18},
       {"movq $3, (%rsp); rolq $63, (%rsp); movq (%rsp), %rax", 0x8000000000000001},
       {"movl $0x1234, %eax; bswapl %eax", 0x34120000},
       {"movq $6, 8(%rsp); movl $3, %ecx; movq %rcx, %xmm9; pshufd $0x44, %xmm9, %xmm9; "
        "pxor (%rsp), %xmm9; paddq %xmm9, %xmm9; pextrq $1, %xmm9, %rax",
        10},
       {"movq $6, 8(%rsp); movq $2, 24(%rsp); movups (%rsp), %xmm0; punpckhqdq 16(%rsp), %xmm0; "
        "movq %xmm0, %rax; pextrq $1, %xmm0, %rcx; subq %rcx, %rax",
        4},
       {"xorl %eax, %eax; movl $4, %ecx; 2: addq %rcx, %rax; decq %rcx; jne 2b", 10}},
      "subq $64, %rsp\n{}\nmovabsq ${}, %r9\naddq $64, %rsp\ncmpq %r9, %rax\njne 1f\njmp "
      "_sleep\n1: jmp _socket\n");
}

// Each case shuffles the bits of a pointer and puts them back, and its frame then writes there.
void expect_no_write_missed(const Toolchain& toolchain, const std::vector<Snippet>& snippets,
                            std::string_view frame) {
  const Launch launch = launch_of(toolchain, snippets, frame);
  ASSERT_EQ(launch.events.size(), snippets.size());
  for (std::size_t i = 0; i < snippets.size(); ++i) {
    const Event& event = launch.events[i];
    EXPECT_TRUE(!is_complete(event) || !tags_now(event).empty()) << snippets[i].code;
  }
}

TEST(Lowering, AScrambledPointerIsNotTakenForANumber) {
  expect_no_write_missed({},
                         {{"ror x0, x0, #17; ror x0, x0, #47"},
                          {"eor x0, xzr, x0, ror #32; eor x0, xzr, x0, ror #32"},
                          {"rev x0, x0; rev x0, x0"},
                          {"rev16 x0, x0; rev16 x0, x0"},
                          {"rbit x0, x0; rbit x0, x0"}},
                         "str xzr, [sp, #-16]!\nmov x0, sp\n{}\nmov x1, #1\nstr x1, [x0]\n"
                         "ldr x1, [sp], #16\ncbz x1, 1f\nb _sleep\n1: ret\n");
  expect_no_write_missed({"x86_64", "macos"},
                         {{"rolq $17, %rax; rorq $17, %rax"},
                          {"bswapq %rax; bswapq %rax"},
                          {"rorxq $32, %rax, %rax; rorxq $32, %rax, %rax"},
                          {"shldq $32, %rax, %rax; shldq $32, %rax, %rax"},
                          {"shrdq $32, %rax, %rax; shrdq $32, %rax, %rax"}},
                         "pushq $0\nmovq %rsp, %rax\n{}\nmovq $1, (%rax)\n"
                         "popq %rcx\ntestq %rcx, %rcx\nje 1f\njmp _sleep\n1: ret\n");
}

}  // namespace
}  // namespace premain::test
