//! Decides when to stop which thread, so that the overhead holds. It makes no system call.

use std::time::Duration;

/// The pace aims this far below the limit, so that the hard limit seldom has to refuse a stop.
const MARGIN: f64 = 0.92;
/// The hard limit leaves room for a last stop that takes longer than expected.
const HARD_MARGIN: f64 = 0.96;
/// The weight of the newest stop in the running mean.
const SMOOTHING: f64 = 1.0 / 16.0;
/// The kernel updates a running thread's CPU time once per tick, which is at most this long.
const TICK: Duration = Duration::from_millis(10);
/// A thread that was seldom found running makes up for at most this many stops.
const MAX_CREDIT: f64 = 8.0;

/// The shortest pause lets a released thread wake up, and the longest still finds short processes.
const MIN_PAUSE: Duration = Duration::from_micros(50);
const MAX_PAUSE: Duration = Duration::from_millis(10);
/// However costly a survey is, the recorder has to notice its deadline.
const MAX_COSTLY_PAUSE: Duration = Duration::from_millis(200);

/// The budget of all threads together.
pub(super) struct Budget {
    /// The hold time that one second of CPU time pays for.
    allowance: f64,
    mean_hold: f64,
    pub(super) held: Duration,
    pub(super) cpu_time: Duration,
}

impl Budget {
    /// `overhead` is the limit for `held / (held + cpu_time)`.
    pub(super) fn new(overhead: f64, expected_hold: Duration) -> Self {
        Self {
            allowance: overhead / (1.0 - overhead),
            mean_hold: expected_hold.as_secs_f64(),
            held: Duration::ZERO,
            cpu_time: Duration::ZERO,
        }
    }

    /// The mean CPU time of a thread between two of its stops.
    pub(super) fn interval(&self) -> Duration {
        // The mean lags behind a rise in cost. Slowing all threads evenly repays the difference.
        let brake = (self.spent_share() / MARGIN).powi(16).clamp(1.0, 3.0);
        let seconds = brake * self.mean_hold / (self.allowance * MARGIN);
        Duration::from_secs_f64(seconds.clamp(1e-6, 3600.0))
    }

    /// The mean time between two surveys of the threads, `elapsed` into the recording.
    ///
    /// A survey holds no thread, but on a full machine its `cost` in CPU time is theirs all the
    /// same. So surveys get half the allowance, as if the program kept at least half a CPU busy.
    pub(super) fn pause(&self, cost: Duration, elapsed: Duration) -> Duration {
        let busy_cpus = (self.cpu_time.as_secs_f64() / elapsed.as_secs_f64().max(1e-3)).max(0.5);
        let affordable = cost.as_secs_f64() / (0.5 * self.allowance * busy_cpus);
        let affordable = Duration::from_secs_f64(affordable.min(MAX_COSTLY_PAUSE.as_secs_f64()));
        (self.interval() / 2).clamp(MIN_PAUSE, MAX_PAUSE).max(affordable)
    }

    /// Whether so much is left unspent that a stop of little value is better than none.
    pub(super) fn has_slack(&self) -> bool {
        self.spent_share() < 0.5
    }

    fn spent_share(&self) -> f64 {
        self.held.as_secs_f64() / (self.allowance * self.cpu_time.as_secs_f64()).max(1e-9)
    }

    /// Whether one more stop fits, besides those that are `underway`. The first always does.
    pub(super) fn allows_stop(&self, underway: usize) -> bool {
        let expected = self.held.as_secs_f64() + self.mean_hold * (underway + 1) as f64;
        let is_first = self.held.is_zero() && underway == 0;
        is_first || expected <= HARD_MARGIN * self.allowance * self.cpu_time.as_secs_f64()
    }

    pub(super) fn charge(&mut self, hold: Duration) {
        self.held += hold;
        self.mean_hold += (hold.as_secs_f64() - self.mean_hold) * SMOOTHING;
    }
}

/// One thread's claim to be sampled, which grows with its CPU time.
pub(super) struct Claim {
    measured: Duration,
    /// Runs ahead of `measured` while the thread is runnable, to bridge the time between ticks.
    estimated: Duration,
    /// In stops. The thread is due from 1.
    credit: f64,
}

impl Claim {
    /// The random start gives a short-lived thread a chance in proportion to its life.
    pub(super) fn new(cpu_time: Duration, random: &mut fastrand::Rng) -> Self {
        Self { measured: cpu_time, estimated: cpu_time, credit: random.f64() }
    }

    /// Takes a new reading, and returns the CPU time since the last one.
    ///
    /// `runnable_for` is the wall time since then if the thread is runnable now, and else zero.
    pub(super) fn observe(
        &mut self,
        cpu_time: Duration,
        runnable_for: Duration,
        interval: Duration,
    ) -> Duration {
        let used = cpu_time.saturating_sub(self.measured);
        let estimated = (self.estimated + runnable_for).clamp(cpu_time, cpu_time + TICK);
        let earned = estimated.saturating_sub(self.estimated).div_duration_f64(interval);
        *self =
            Self { measured: cpu_time, estimated, credit: (self.credit + earned).min(MAX_CREDIT) };
        used
    }

    pub(super) fn credit(&self) -> f64 {
        self.credit
    }

    /// Drops what was earned by running a program that does not matter.
    pub(super) fn forfeit(&mut self) {
        self.credit = self.credit.fract();
    }

    /// The random price keeps stops from falling in step with a periodic program.
    pub(super) fn pay(&mut self, random: &mut fastrand::Rng) {
        self.credit -= 0.5 + random.f64();
    }
}

/// Gives the code after system calls its fair share.
///
/// A burst cannot see past a call, so that code is undercounted. A stop that finds its thread in
/// the kernel starts right there, but such stops depend on kernel time and on waits for a CPU.
/// So they get the branches that other bursts had to give up, and otherwise only a few.
pub(super) struct Lengths {
    full: usize,
    given_up: usize,
}

impl Lengths {
    pub(super) fn new(full: usize) -> Self {
        Self { full, given_up: 0 }
    }

    pub(super) fn take(&mut self, after_system_call: bool, random: &mut fastrand::Rng) -> usize {
        if !after_system_call {
            return self.full;
        }
        let length = random.usize(1..=self.full).min(self.given_up);
        self.given_up -= length;
        length.max(self.full.div_ceil(32))
    }

    pub(super) fn give_up(&mut self, branches: usize) {
        self.given_up = (self.given_up + branches).min(16 * self.full);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Threads that are always runnable and get these shares of a CPU. Returns their stops.
    fn simulate(budget: &mut Budget, shares: &[f64], seed: u64) -> Vec<f64> {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut claims: Vec<_> =
            shares.iter().map(|_| Claim::new(Duration::ZERO, &mut random)).collect();
        let mut stops = vec![0.0; shares.len()];
        let mut now = Duration::ZERO;
        while stops.iter().sum::<f64>() < 5000.0 {
            let step = budget.interval() / 3;
            now += step;
            for (thread, claim) in claims.iter_mut().enumerate() {
                budget.cpu_time +=
                    claim.observe(now.mul_f64(shares[thread]), step, budget.interval());
                if claim.credit() >= 1.0 && budget.allows_stop(0) {
                    claim.pay(&mut random);
                    stops[thread] += 1.0;
                    let preempted = random.u32(..100) == 0;
                    budget.charge(Duration::from_micros(if preempted {
                        4000
                    } else {
                        random.u64(50..600)
                    }));
                }
            }
        }
        stops
    }

    #[test]
    fn the_overhead_ends_just_below_its_limit() {
        for (seed, overhead) in [(1, 0.001), (2, 0.02), (3, 0.2), (4, 0.9)] {
            let mut budget = Budget::new(overhead, Duration::from_micros(20));
            simulate(&mut budget, &[1.0, 0.3], seed);
            let measured = budget.held.div_duration_f64(budget.held + budget.cpu_time);
            assert!((0.8 * overhead..=overhead).contains(&measured), "{measured} for {overhead}");
        }
    }

    #[test]
    fn stops_follow_cpu_time_and_not_waiting_time() {
        let mut budget = Budget::new(0.02, Duration::from_micros(300));
        let stops = simulate(&mut budget, &[0.8, 0.2], 5);
        assert!((3.6..4.4).contains(&(stops[0] / stops[1])), "{stops:?}");
    }

    #[test]
    fn stops_in_the_kernel_get_what_other_bursts_gave_up() {
        let (mut lengths, mut random) = (Lengths::new(3200), fastrand::Rng::with_seed(6));
        assert_eq!(lengths.take(true, &mut random), 100);
        lengths.give_up(20_000);
        let total: usize = (0..100).map(|_| lengths.take(true, &mut random)).sum();
        assert!((20_000..=30_000).contains(&total), "{total}");
        assert_eq!(lengths.take(false, &mut random), 3200);
    }
}
