use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

/// Progress is kept in millionths, so that sums are exact.
const WHOLE: u32 = 1_000_000;

/// The progress of a task, or of a weighted group of them. Clones share it.
///
/// ```
/// use updraft_propeller::Status;
///
/// let (fetch, build) = (Status::task("fetch"), Status::task("build"));
/// let release = Status::group("release", vec![(1, fetch.clone()), (3, build.clone())]);
/// fetch.advance(1.0);
/// build.advance(0.5);
/// assert_eq!((release.job().as_str(), release.percent()), ("release - build", 62));
/// ```
#[derive(Debug, Clone)]
pub struct Status(Arc<Node>);

#[derive(Debug)]
struct Node {
    name: String,
    done: AtomicU32,
    parts: Vec<(u32, Status)>,
}

impl Status {
    /// A task that has not begun.
    pub fn task(name: impl Into<String>) -> Self {
        Self::group(name, Vec::new())
    }

    /// Parts that run in turn, each with its weight. They can be groups too.
    pub fn group(name: impl Into<String>, parts: Vec<(u32, Self)>) -> Self {
        Self(Arc::new(Node { name: name.into(), done: AtomicU32::new(0), parts }))
    }

    /// Says that this share of a task is done. Progress never goes back.
    pub fn advance(&self, share: f64) {
        self.0
            .done
            .fetch_max((share.min(1.0) * f64::from(WHOLE)).round() as u32, Ordering::Relaxed);
    }

    fn done(&self) -> u32 {
        let weigh = |(sum, total), (weight, part): &(u32, Self)| {
            (sum + u128::from(*weight) * u128::from(part.done()), total + u128::from(*weight))
        };
        let (sum, total) = self.0.parts.iter().fold((0, 0), weigh);
        sum.checked_div(total)
            .map_or_else(|| self.0.done.load(Ordering::Relaxed), |done| done as u32)
    }

    /// The share done, rounded down.
    pub fn percent(&self) -> u32 {
        self.done() / (WHOLE / 100)
    }

    /// Its own name.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// A group's parts, with their weights.
    pub fn parts(&self) -> &[(u32, Self)] {
        &self.0.parts
    }

    /// The first part that is not finished.
    pub fn active_part(&self) -> Option<&Self> {
        self.parts().iter().map(|(_, part)| part).find(|part| part.done() < WHOLE)
    }

    /// Its name and that of the active part at each level, with ` - ` between them.
    pub fn job(&self) -> String {
        let levels = std::iter::successors(Some(self), |status| status.active_part());
        levels.map(Self::name).collect::<Vec<_>>().join(" - ")
    }
}
