//! Reads laws from a pattern's populations, and gives Catagolue's codes for them.

use md5::{Digest, Md5};

/// A law of growth has to hold for this many periods beyond the periods that define it.
const PERIODS_OF_EVIDENCE: usize = 3;

/// Whether the last `span` populations, taken `period` apart, have differences of this `order` that are all zero.
pub fn follows_law(populations: &[u64], period: usize, order: usize, span: usize) -> bool {
    let weights: &[i64] = [&[1, -1][..], &[1, -2, 1], &[1, -3, 3, -1]][order - 1];
    let difference =
        |at: usize| (0..).zip(weights).map(|(lag, weight)| weight * populations[at - lag * period] as i64).sum::<i64>();
    (populations.len() - span + order * period..populations.len()).rev().all(|at| difference(at) == 0)
}

/// Whether the populations have lately been periodic, which is a reason to look for objects.
pub fn is_level(populations: &[u64]) -> bool {
    (1..=populations.len() / 4)
        .any(|period| follows_law(populations, period, 1, (3 * period).max(32).min(populations.len())))
}

/// The least period with which all the later half of the populations rise along a polynomial of this `degree`.
pub fn period_of_growth(populations: &[u64], degree: usize) -> Option<usize> {
    let span = populations.len() / 2;
    let last = populations.len() - 1;
    let mut periods = 1..=span / (degree + 1 + PERIODS_OF_EVIDENCE);
    periods.find(|&period| {
        populations[last] > populations[last - period] && follows_law(populations, period, degree + 1, span)
    })
}

/// The `yl` code of populations, `stride` generations apart, that end in linear growth with this period.
///
/// It has the period, the period of the gains over a period, and the sum of the gains over that second period. The sums
/// of their squares and their cubes, as 32-bit numbers, are hashed.
pub fn linear_code(populations: &[u64], period: usize, stride: u64) -> String {
    let last = &populations[populations.len() - 3 * period..];
    let gains = |lag: usize| (0..2 * period).map(|at| last[at + lag].wrapping_sub(last[at]) as i32).collect::<Vec<_>>();
    let over_a_period = gains(period);
    let subperiod =
        (1..period).find(|&lag| over_a_period[..period] == over_a_period[lag..][..period]).unwrap_or(period);
    let gains = gains(subperiod);
    let [sum, squares, cubes] = [1, 2, 3]
        .map(|power| gains[..period].iter().fold(0i32, |sum, gain| sum.wrapping_add(gain.wrapping_pow(power))));
    let [period, subperiod] = [period, subperiod].map(|steps| steps as u64 * stride);
    format!("yl{period}_{subperiod}_{sum}_{:x}", Md5::digest(format!("{squares}#{cubes}")))
}

/// The power of the time with which evenly spaced populations grow. Their running total is fitted, as it is smoother.
pub fn power_of_growth(populations: &[u64]) -> f64 {
    let totals = populations.iter().scan(1.0, |total, &population| {
        *total += population as f64;
        Some(*total)
    });
    let points: Vec<_> = (1..)
        .zip(totals)
        .skip(populations.len() / 16)
        .map(|(time, total)| [f64::from(time).ln(), total.ln()])
        .collect();
    let mean = [0, 1].map(|axis| points.iter().map(|point| point[axis]).sum::<f64>() / points.len() as f64);
    let covariance =
        |axis: usize| points.iter().map(|point| (point[0] - mean[0]) * (point[axis] - mean[axis])).sum::<f64>();
    covariance(1) / covariance(0) - 1.0
}

pub const REPLICATOR: &str = "zz_REPLICATOR";
pub const LINEAR: &str = "zz_LINEAR";
pub const QUADRATIC: &str = "zz_QUADRATIC";
pub const EXPLOSIVE: &str = "zz_EXPLOSIVE";

/// The `zz` code of a population that grows with this power of the time, if that is growth at all.
pub fn irregular_code(power: f64) -> Option<&'static str> {
    let codes = [(1.9, QUADRATIC), (1.1, EXPLOSIVE), (0.65, LINEAR), (0.3, REPLICATOR)];
    codes.into_iter().find(|&(least, _)| power >= least).map(|(_, code)| code)
}
