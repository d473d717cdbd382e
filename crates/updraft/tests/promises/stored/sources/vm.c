// Has the runtime write each of its files to the working folder.
#include <assert.h>
#include <stdio.h>

#include "updraft_rt.h"

#define OK(call) assert(updraft_##call == UPDRAFT_STATUS_OK)

static void save_counts(void) {
    UpdraftSaverOptions options = {.size = sizeof options, .path = "saver.ap",
                                   .class_context = "shop.abc*504ffab4"};
    UpdraftSaver *saver;
    OK(saver_new(&options, &saver));
    uint32_t file, calls[] = {0, 4}, branches[] = {8}, throws[] = {12};
    UpdraftSites sites = {calls, 2, branches, 1, throws, 1};
    const UpdraftMethod *method;
    OK(saver_file(saver, "shop.abc", true, &file));
    OK(saver_add_method(saver, file, 700, 600, &sites, &method));

    const UpdraftCall *call;
    OK(method_call(method, 0, &call));
    for (uint32_t class = 1; class <= 2; class++) OK(call_record(call, file, 100 * class));
    OK(method_call(method, 4, &call));
    for (uint32_t class = 1; class <= 5; class++) OK(call_record(call, file, 100 * class));
    const UpdraftBranch *branch;
    OK(method_branch(method, 8, &branch));
    OK(branch_add(branch, 5000000000, 1));
    const UpdraftThrow *thrown;
    OK(method_throw(method, 12, &thrown));
    OK(throw_add(thrown, 3));
    OK(saver_finish(saver));
}

static void describe(void *context, uint64_t id, UpdraftDump *dump) {
    uint32_t abc = *(uint32_t *)context;
    UpdraftFunction function = {abc, 1, "Cart", id == 1346 ? "total" : "clear", id, 0xfeed, 40};
    OK(dump_function(dump, &function));
    OK(dump_operand(dump, 0, 1));
    if (id != 1346) return;
    UpdraftType root = {abc, 5, .root = true}, child = {abc, 6};
    UpdraftType prototype = {abc, 5, UPDRAFT_KIND_PROTOTYPE};
    const UpdraftType chain[1][2] = {{root, child}};
    OK(dump_call_target(dump, 2, (UpdraftType){abc, 1400, UPDRAFT_KIND_METHOD}));
    OK(dump_define(dump, 4, &(UpdraftDefine){.local = root, .prototype = prototype}));
    OK(dump_access(dump, 6, &(UpdraftAccess){root, child, .chain = chain, .chain_length = 1}));
    OK(dump_branch(dump, 12, 990, 10));
    OK(dump_root_shape(dump, root, 1, 32, &(UpdraftProperty){"price", 7}, 1));
    OK(dump_shape(dump, root, root, child, &(UpdraftProperty){"count", 7}));
    OK(dump_transition(dump, root, prototype, prototype, child, prototype));
}

static void save_feedback(uint32_t version) {
    char path[32];
    snprintf(path, sizeof path, "manager-%u.ap", version);
    UpdraftManagerOptions options = {.size = sizeof options, .output = path, .version = version};
    UpdraftManager *manager;
    UpdraftProfiler *profiler;
    uint32_t abc;
    OK(manager_new(&options, &manager));
    OK(manager_add_abc(manager, "shop.abc", 0x504ffab4, &abc));
    OK(profiler_new(manager, true, describe, &abc, &profiler));
    OK(profiler_mark_hot(profiler, 1346));
    OK(profiler_mark_warm(profiler, 1400));
    OK(profiler_free(profiler));
    OK(manager_finish(manager));
}

static uint64_t read_clock(void *now) { return *(uint64_t *)now; }

static void log_compilations(void) {
    uint64_t now = 0;
    UpdraftJitOptions options = {.size = sizeof options, .bundle = "shop", .log_path = "jit.log",
                                 .events_path = "events.jsonl", .clock = read_clock, .context = &now};
    UpdraftJit *jit;
    OK(jit_new(&options, &jit));
    for (int each = 0; each < 100; each++) OK(jit_trigger(jit, each % 2));
    OK(jit_queued(jit, UPDRAFT_TIER_OPTIMIZING, "Cart.total", 120, 250));
    for (int round = 0; round < 2; round++) {
        now += 1000000;
        OK(jit_compiled(jit, UPDRAFT_TIER_OPTIMIZING, "Cart.total", 2048, 12500, 250));
        OK(jit_check_failed(jit, "total", "Cart.ts:41:9", "NotInt"));
        OK(jit_deopt(jit));
    }
    OK(jit_invalidated(jit, "total", "a prototype changed"));
    OK(jit_failed(jit, UPDRAFT_TIER_OPTIMIZING, "Cart.clear", 800));
    OK(jit_skipped(jit, UPDRAFT_TIER_BASELINE, "Cart.render", 90000, "too large"));
    OK(jit_lock_wait(jit, 2000));
    now = 61000000;
    OK(jit_compiled(jit, UPDRAFT_TIER_BASELINE, "Cart.add", 512, 9000, 4000));
    OK(jit_set_dump(jit, true));
    OK(jit_dump_bytecode(jit, "Cart.total", "ldundefined\nreturnundefined"));
    OK(jit_enter(jit, "Cart.total"));
    OK(jit_exit(jit, "Cart.total"));
    OK(jit_free(jit));
}

int main(void) {
    save_counts();
    for (uint32_t version = 12; version <= 16; version++) save_feedback(version);
    log_compilations();
}
