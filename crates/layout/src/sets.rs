/// Items in sets that only ever merge. Each set is known by its leader.
pub(crate) struct DisjointSets {
    towards_leader: Vec<usize>,
}

impl DisjointSets {
    pub(crate) fn new(count: usize) -> Self {
        Self { towards_leader: (0..count).collect() }
    }

    pub(crate) fn leader(&mut self, mut item: usize) -> usize {
        while self.towards_leader[item] != item {
            self.towards_leader[item] = self.towards_leader[self.towards_leader[item]];
            item = self.towards_leader[item];
        }
        item
    }

    /// Puts the set of `guest` under the leader of `host`. Returns whether they were apart.
    pub(crate) fn absorb(&mut self, host: usize, guest: usize) -> bool {
        let (host, guest) = (self.leader(host), self.leader(guest));
        self.towards_leader[guest] = host;
        host != guest
    }
}
