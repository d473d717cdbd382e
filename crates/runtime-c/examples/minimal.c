// All three parts of the runtime, as a VM would use them. It writes to the working directory.
#include <stdio.h>
#include <stdlib.h>

#include "updraft_rt.h"

static void check(UpdraftStatus status) {
    if (status != UPDRAFT_STATUS_OK) {
        fprintf(stderr, "%s\n", updraft_last_error());
        exit(1);
    }
}

static void count_branches(void) {
    UpdraftSaverOptions options = {.size = sizeof options, .path = "profile.ap"};
    UpdraftSaver *saver;
    check(updraft_saver_new(&options, &saver));

    uint32_t file, jumps[] = {8};
    UpdraftSites sites = {.branches = jumps, .branch_count = 1};
    const UpdraftMethod *method;
    const UpdraftBranch *branch;
    check(updraft_saver_file(saver, "app.abc", true, &file));
    check(updraft_saver_add_method(saver, file, 700, 600, &sites, &method));
    check(updraft_method_branch(method, 8, &branch));

    for (int round = 0; round < 100; round++) updraft_branch_record(branch, round < 99);
    check(updraft_saver_finish(saver));
}

static void describe(void *abc, uint64_t function, UpdraftDump *dump) {
    UpdraftFunction identity = {
        .abc = *(uint32_t *)abc, .module_id = 1, .module_name = "Cart",
        .id = (uint32_t)function, .name = "total",
    };
    check(updraft_dump_function(dump, &identity));
    check(updraft_dump_branch(dump, 12, 990, 10));
}

static void profile_hot_functions(void) {
    UpdraftManagerOptions options = {.size = sizeof options, .output = "."};
    UpdraftManager *manager;
    UpdraftProfiler *profiler;
    uint32_t abc;
    check(updraft_manager_new(&options, &manager));
    check(updraft_manager_add_abc(manager, "app.abc", 0x504ffab4, &abc));
    check(updraft_profiler_new(manager, true, describe, &abc, &profiler));

    check(updraft_profiler_mark_hot(profiler, 1346));

    check(updraft_profiler_free(profiler));
    check(updraft_manager_finish(manager));
}

static void log_a_compilation(void) {
    UpdraftJitOptions options = {.size = sizeof options, .bundle = "my-vm", .log_path = "jit.log"};
    UpdraftJit *jit;
    check(updraft_jit_new(&options, &jit));
    check(updraft_jit_trigger(jit, UPDRAFT_TIER_OPTIMIZING));
    check(updraft_jit_compiled(jit, UPDRAFT_TIER_OPTIMIZING, "Cart.total", 2048, 12500, 250));
    check(updraft_jit_check_failed(jit, "total", "Cart.ts:41:9", "NotInt"));
    check(updraft_jit_free(jit));
}

int main(void) {
    count_branches();
    profile_hot_functions();
    log_a_compilation();
    return 0;
}
