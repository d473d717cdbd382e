// The parts of the interface that the examples leave out. c_programs.rs checks what it writes.
#define _POSIX_C_SOURCE 200809L
#include <assert.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "updraft_rt.h"

#define GIVES(status, call) assert((call) == UPDRAFT_STATUS_##status)
#define OK(call) GIVES(OK, call)
#define INVALID(call) GIVES(INVALID_ARGUMENT, call)

static uint64_t read_clock(void *now) { return *(uint64_t *)now; }

static void print_line(void *context, uint32_t level, const char *line) {
    (void)context;
    printf("%u %s\n", level, line);
}

static void print_event(void *context, const char *json) {
    (void)context;
    puts(json);
}

static void diagnostics(void) {
    uint64_t now = 0;
    UpdraftJitOptions options = {.bundle = "shop", .on_line = print_line, .on_event = print_event,
                                 .clock = read_clock, .context = &now, .log_path = "new/jit.log"};
    UpdraftJit *jit;
    INVALID(updraft_jit_new(&options, &jit));
    assert(strstr(updraft_last_error(), "size"));
    options.size = sizeof options;
    OK(updraft_jit_new(&options, &jit));
    INVALID(updraft_jit_trigger(jit, 9));
    INVALID(updraft_saver_save((UpdraftSaver *)jit));
    INVALID(updraft_manager_finish((UpdraftManager *)jit));
    GIVES(NULL_ARGUMENT, updraft_jit_enter(jit, NULL));

    now = 60000000;
    OK(updraft_jit_compiled(jit, UPDRAFT_TIER_BASELINE, "slow", 1, UINT64_MAX, 3000));
    OK(updraft_jit_set_dump(jit, true));
    OK(updraft_jit_enter(jit, "not UTF-8 \xff"));
    OK(updraft_jit_enter(jit, "inner"));

    char text[4096];
    size_t length;
    GIVES(BUFFER_TOO_SMALL, updraft_jit_open_metrics(jit, NULL, 0, &length));
    GIVES(BUFFER_TOO_SMALL, updraft_jit_open_metrics(jit, text, length, &length));
    OK(updraft_jit_open_metrics(jit, text, length + 1, &length));
    assert(strlen(text) == length);
    puts(text);
    OK(updraft_jit_free(jit));
}

static void saver(void) {
    UpdraftSaverOptions options = {.size = sizeof options, .path = "."};
    UpdraftSaver *saver;
    GIVES(IO_ERROR, updraft_saver_new(&options, &saver));
    options.path = "profile.ap";
    options.class_context = "no checksum";
    INVALID(updraft_saver_new(&options, &saver));
    options.class_context = NULL;
    options.max_file_size = 1;
    OK(updraft_saver_new(&options, &saver));
    INVALID(updraft_saver_save_on_signal(saver, SIGKILL));
    INVALID(updraft_saver_save_on_signal(saver, -1));
    INVALID(updraft_saver_save_on_signal(saver, 1000));

    uint32_t file, pcs[] = {4};
    UpdraftSites sites = {.calls = pcs, .call_count = SIZE_MAX};
    const UpdraftMethod *method;
    const UpdraftBranch *branch;
    OK(updraft_saver_file(saver, "a.abc", true, &file));
    INVALID(updraft_saver_add_method(saver, file, 1, 1, &sites, &method));
    sites.call_count = 1;
    INVALID(updraft_saver_add_method(saver, file + 1, 1, 1, &sites, &method));
    OK(updraft_saver_add_method(saver, file, 1, 1, &sites, &method));
    GIVES(NOT_FOUND, updraft_method_branch(method, 4, &branch));
    GIVES(REFUSED, updraft_saver_finish(saver));
}

static void describe(void *manager, uint64_t id, UpdraftDump *dump) {
    INVALID(updraft_dump_operand(dump, 0, 1));
    INVALID(updraft_manager_save(manager));
    bool stop;
    OK(updraft_dump_should_stop(dump, &stop));
    UpdraftFunction function = {.abc = 64, .module_name = "m", .name = "f", .id = (uint32_t)id};
    OK(updraft_dump_function(dump, &function));
    OK(updraft_dump_operand(dump, 0, 1));
    INVALID(updraft_dump_call_target(dump, 2, (UpdraftType){.abc = 5000}));
    OK(updraft_dump_call_target(dump, 2, (UpdraftType){.abc = 64, .id = 77, .kind = UPDRAFT_KIND_METHOD}));

    UpdraftType root = {.abc = 64, .id = 5, .root = true}, child = {.abc = 64, .id = 6};
    UpdraftType prototype = {.abc = 64, .id = 5, .kind = UPDRAFT_KIND_PROTOTYPE};
    const UpdraftType chain[1][2] = {{root, child}};
    UpdraftProperty x = {"x", 7}, y = {"y", 7};
    OK(updraft_dump_define(dump, 4, &(UpdraftDefine){.local = root, .prototype = prototype}));
    OK(updraft_dump_access(dump, 6, &(UpdraftAccess){.receiver = child, .chain = chain, .chain_length = 1}));
    GIVES(NOT_FOUND, updraft_dump_shape(dump, root, root, child, &y));
    OK(updraft_dump_root_shape(dump, root, 1, 32, &x, 1));
    OK(updraft_dump_shape(dump, root, root, child, &y));
    OK(updraft_dump_transition(dump, root, prototype, prototype, child, prototype));
}

static bool collect(void *context, uint64_t *function) {
    (void)context;
    if (*function == 3) *function = 30;
    return *function != 2;
}

static int32_t request_aot(void *context, const char *bundle, const char *module, int32_t trigger) {
    (void)context;
    printf("aot %s %s\n", bundle, module);
    return trigger;
}

static void print_save(void *context, UpdraftStatus status, const char *text, const char *discarded) {
    (void)context;
    printf("saved %d %s %s\n", status, text, discarded ? discarded : "");
}

static void manager(void) {
    UpdraftManagerOptions options = {.size = sizeof options, .output = "out", .version = 9,
                                     .min_free_space = 1, .on_save = print_save};
    UpdraftManager *manager;
    INVALID(updraft_manager_new(&options, &manager));
    options.version = 15;
    OK(updraft_manager_new(&options, &manager));
    INVALID(updraft_manager_set_mode(manager, 2));
    INVALID(updraft_manager_set_module_name(manager, "../entry"));
    OK(updraft_manager_set_module_name(manager, "entry"));
    OK(updraft_manager_set_bundle_name(manager, "shop"));
    OK(updraft_manager_set_request_aot(manager, request_aot, NULL));
    OK(updraft_manager_save_on_signal(manager, UPDRAFT_DEFAULT_SIGNAL));
    uint32_t abc;
    OK(updraft_manager_add_abc(manager, "a.abc", 1, &abc));
    GIVES(NOT_FOUND, updraft_manager_abc_id(manager, "b.abc", &abc));

    UpdraftProfiler *profiler;
    UpdraftCollection *collection;
    OK(updraft_profiler_new(manager, true, describe, manager, &profiler));
    OK(updraft_collection_begin(profiler, &collection));
    OK(updraft_profiler_mark_hot(profiler, 1));
    OK(updraft_profiler_mark_hot(profiler, 2));
    OK(updraft_profiler_mark_warm(profiler, 3));
    OK(updraft_collection_sweep(collection, collect, NULL));
    OK(updraft_collection_end(collection));

    // A child that tidies up must neither hang nor save the parent's data.
    pid_t child = fork();
    if (child == 0) {
        INVALID(updraft_manager_save(manager));
        OK(updraft_profiler_free(profiler));
        OK(updraft_manager_finish(manager));
        _exit(0);
    }
    int status;
    assert(waitpid(child, &status, 0) == child && status == 0);

    OK(updraft_profiler_free(profiler));
    OK(updraft_manager_save(manager));
    char path[4096];
    size_t length, usable;
    OK(updraft_manager_collect_module(manager, "entry", false, path, sizeof path, &length));
    OK(updraft_manager_check_profiles(manager, (const char *[]){path, "missing.ap"}, 2, &usable));
    UpdraftManagerFlags flags;
    OK(updraft_manager_flags(manager, &flags));
    assert(usable == 1 && flags.enabled && flags.profile_compatible && !flags.aot_disabled);
    OK(updraft_manager_finish(manager));
}

int main(void) {
    diagnostics();
    saver();
    manager();
    return 0;
}
