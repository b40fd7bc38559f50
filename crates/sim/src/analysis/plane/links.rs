//! Groups linked items, and finds the rectangles that are close to each other.

use teralife_core::Bounds;

/// The least side of the squares that rectangles are sorted into.
const BUCKET: u64 = 32;
/// Up to this many rectangles, every pair is simply compared.
const FEW: usize = 24;

/// Splits the numbers below `count` into the sets that `links` join. The sets, and their members, are in rising order.
pub fn groups(count: usize, links: impl IntoIterator<Item = (usize, usize)>) -> Vec<Vec<usize>> {
    let mut parents: Vec<_> = (0..count).collect();
    for (a, b) in links {
        let [a, b] = [a, b].map(|mut member| {
            while parents[member] != member {
                parents[member] = parents[parents[member]];
                member = parents[member];
            }
            member
        });
        parents[a.max(b)] = a.min(b);
    }
    // A parent is lower than its child, so it has its group by the time that the child asks.
    let mut groups = Vec::<Vec<usize>>::new();
    for member in 0..count {
        if parents[member] == member {
            parents[member] = groups.len();
            groups.push(Vec::new());
        } else {
            parents[member] = parents[parents[member]];
        }
        groups[parents[member]].push(member);
    }
    groups
}

/// The pairs of rectangles that are at most `distance` king's moves apart, each with its lower number first.
pub fn close_pairs(all: impl IntoIterator<Item = Bounds>, distance: u64) -> Vec<(usize, usize)> {
    let widened = |bounds: Bounds| Bounds::at(bounds.corner(), bounds.width + distance, bounds.height + distance);
    let all: Vec<_> = all.into_iter().map(widened).collect();
    if all.len() <= FEW {
        let pairs = (0..all.len()).flat_map(|b| (0..b).map(move |a| (a, b)));
        return pairs.filter(|&(a, b)| all[a].intersect(all[b]).is_some()).collect();
    }
    let mean_area = all.iter().map(|bounds| bounds.cells()).fold(0, u64::saturating_add) / all.len() as u64;
    let level = BUCKET.max(mean_area.isqrt()).ilog2();
    let bucket = |place: i64| place >> level;
    let mut entries = Vec::new();
    for (number, bounds) in all.iter().enumerate() {
        for y in bucket(bounds.y)..=bucket(bounds.end().y - 1) {
            entries.extend((bucket(bounds.x)..=bucket(bounds.end().x - 1)).map(|x| ([y, x], number)));
        }
    }
    entries.sort_unstable();
    let mut pairs = Vec::new();
    for sharing in entries.chunk_by(|a, b| a.0 == b.0) {
        for (place, &(here, a)) in sharing.iter().enumerate() {
            // A pair may share several buckets, and is reported from one.
            let starts_here = |shared: Bounds| [shared.y, shared.x].map(bucket) == here;
            let close =
                sharing[place + 1..].iter().filter(|&&(_, b)| all[a].intersect(all[b]).is_some_and(starts_here));
            pairs.extend(close.map(|&(_, b)| (a, b)));
        }
    }
    pairs
}
