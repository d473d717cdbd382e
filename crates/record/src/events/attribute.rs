//! What we ask of `perf_event_open`, as perf_event_open(2) describes it.

use perf_event_open_sys::bindings::{self as abi, perf_event_attr};

/// What a sampling event counts, and what each sample holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Timer,
    Branches {
        /// Which kind of core to count on a hybrid processor, or 0 for the usual one.
        unit: u32,
        /// Not every processor can tell the type of a branch.
        with_types: bool,
    },
}

/// User space only, which any user may ask for at the kernel's default `perf_event_paranoid`.
fn software(config: u32) -> perf_event_attr {
    let mut attribute = perf_event_attr {
        type_: abi::PERF_TYPE_SOFTWARE,
        config: config.into(),
        clockid: libc::CLOCK_MONOTONIC,
        ..perf_event_attr::default()
    };
    attribute.set_exclude_kernel(1);
    attribute.set_exclude_hv(1);
    attribute.set_use_clockid(1);
    attribute
}

/// An event that only owns a ring buffer, and wakes us when that is a quarter full.
pub(super) fn ring_owner(data_size: usize) -> perf_event_attr {
    let mut attribute = software(abi::PERF_COUNT_SW_DUMMY);
    attribute.set_watermark(1);
    attribute.wakeup_watermark = (data_size / 4) as u32;
    attribute
}

/// Samples one thread after every `period` nanoseconds or cycles.
pub(super) fn periodic(kind: Kind, period: u64) -> perf_event_attr {
    let mut attribute = software(abi::PERF_COUNT_SW_CPU_CLOCK);
    attribute.sample_period = period;
    attribute.sample_type =
        (abi::PERF_SAMPLE_IP | abi::PERF_SAMPLE_TID | abi::PERF_SAMPLE_TIME) as u64;
    if let Kind::Branches { unit, with_types } = kind {
        attribute.type_ = abi::PERF_TYPE_HARDWARE;
        attribute.config =
            u64::from(unit) << abi::PERF_PMU_TYPE_SHIFT | u64::from(abi::PERF_COUNT_HW_CPU_CYCLES);
        attribute.sample_type |= abi::PERF_SAMPLE_BRANCH_STACK as u64;
        let types = if with_types { abi::PERF_SAMPLE_BRANCH_TYPE_SAVE } else { 0 };
        attribute.branch_sample_type =
            (abi::PERF_SAMPLE_BRANCH_USER | abi::PERF_SAMPLE_BRANCH_ANY | types).into();
    }
    attribute.sample_type |= abi::PERF_SAMPLE_PERIOD as u64;
    attribute
}

/// Samples a thread and its future descendants, and reports their forks, names and mappings.
///
/// With `from_exec`, each starts at its next `exec`, so our own thread can hold it for a command.
pub(super) fn following(kind: Kind, frequency: u64, from_exec: bool) -> perf_event_attr {
    let mut attribute = periodic(kind, 0);
    attribute.sample_freq = frequency;
    attribute.set_freq(1);
    attribute.read_format = abi::PERF_FORMAT_TOTAL_TIME_RUNNING.into();
    attribute.set_inherit(1);
    attribute.set_disabled(from_exec.into());
    attribute.set_enable_on_exec(from_exec.into());
    attribute.set_mmap(1);
    attribute.set_mmap2(1);
    attribute.set_comm(1);
    attribute.set_comm_exec(1);
    attribute.set_task(1);
    attribute.set_sample_id_all(1);
    attribute
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The numbers are those of `include/uapi/linux/perf_event.h`.
    #[test]
    fn hardware_events_ask_for_every_user_branch_on_cycles() {
        let attribute = following(Kind::Branches { unit: 0, with_types: true }, 4000, true);
        assert_eq!((attribute.type_, attribute.config), (0, 0));
        assert_eq!(attribute.sample_type, 0b1001_0000_0111);
        assert_eq!(attribute.branch_sample_type, 0x1_0009);
        assert_eq!((attribute.freq(), attribute.sample_freq), (1, 4000));
        assert_eq!((attribute.exclude_kernel(), attribute.exclude_user()), (1, 0));
        let efficient_core = periodic(Kind::Branches { unit: 10, with_types: false }, 1);
        assert_eq!((efficient_core.config, efficient_core.branch_sample_type), (10 << 32, 9));
    }
}
